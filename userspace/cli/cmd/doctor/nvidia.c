// SPDX-License-Identifier: MIT
/*
 * Without modeset, or under its own X driver, NVIDIA runs its displays outside DRM, where the
 * module is blind.
 */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cli/cmd/doctor/checks.h"
#include "cli/util/files.h"

#define NVIDIA_DEVICES "/sys/bus/pci/drivers/nvidia/*:*"
#define MODESET "/sys/module/nvidia_drm/parameters/modeset"
#define PROCESSES "/proc/[0-9]*"
#define X_DRIVER "nvidia_drv.so"
/* Compute cards and render-only laptop GPUs are 3D controllers instead, and have no outputs. */
#define PCI_CLASS_VGA "0x0300"

static bool any_matches(const char *pattern, bool (*test)(const char *path))
{
	glob_t paths = {};
	bool found = false;

	if (!glob(pattern, 0, NULL, &paths)) {
		for (size_t i = 0; i < paths.gl_pathc && !found; i++)
			found = test(paths.gl_pathv[i]);
	}
	globfree(&paths);
	return found;
}

static bool has_outputs(const char *device)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/class", device);
	return !strncmp(file_value(path).text, PCI_CLASS_VGA, strlen(PCI_CLASS_VGA));
}

static bool hides_its_outputs(const char *device)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/drm/card*/card*-*", device);
	return has_outputs(device) && !file_matches(path);
}

/* Returns 1 if the process is an X server that has loaded NVIDIA's driver, 0 or -errno. */
static int runs_x_driver(const char *process)
{
	char path[PATH_MAX], line[PATH_MAX];
	struct value name;
	bool found = false;
	FILE *maps;

	snprintf(path, sizeof(path), "%s/comm", process);
	name = file_value(path);
	if (strcmp(name.text, "Xorg") != 0 && strcmp(name.text, "X") != 0)
		return 0;
	snprintf(path, sizeof(path), "%s/maps", process);
	maps = fopen(path, "re");
	if (!maps)
		return -errno;
	while (!found && fgets(line, sizeof(line), maps))
		found = strstr(line, "/" X_DRIVER);
	fclose(maps);
	return found;
}

static bool is_x_with_driver(const char *process)
{
	return runs_x_driver(process) > 0;
}

static bool is_x_of_another_user(const char *process)
{
	return runs_x_driver(process) == -EACCES;
}

static void check_x_driver(struct findings *findings)
{
	if (any_matches(PROCESSES, is_x_with_driver)) {
		found_problem(findings,
			      "Xorg runs NVIDIA's own X driver, whose displays are not seen");
	} else if (any_matches(PROCESSES, is_x_of_another_user)) {
		found_unknown(
			findings,
			"whether Xorg runs NVIDIA's own X driver, whose displays are not seen");
		advise("'sudo presentstat doctor' can tell.");
	} else {
		found_ok("found no Xorg with NVIDIA's own X driver, whose displays are not seen");
		return;
	}
	advise("That driver bypasses DRM even with modeset on. Use a Wayland session instead.");
}

static void check_modeset(struct findings *findings)
{
	struct value modeset = file_value(MODESET);

	if (!any_matches(NVIDIA_DEVICES, hides_its_outputs) || !strcmp(modeset.text, "Y"))
		return;
	if (modeset.error == ENOENT) {
		found_problem(findings,
			      "nvidia_drm is not loaded, so NVIDIA's displays are not seen");
		advise("  sudo modprobe nvidia_drm modeset=1");
	} else if (modeset.error) {
		/* Older drivers show the parameter to root alone. */
		found_unknown(findings,
			      "whether NVIDIA has modeset on; its card shows no connectors");
		advise("'sudo cat " MODESET "' should give Y.");
	} else {
		found_problem(findings, "NVIDIA has modeset off, so its displays are not seen");
	}
	advise("Add nvidia_drm.modeset=1 to the kernel's command line, and reboot.");
}

void check_nvidia(struct findings *findings)
{
	check_modeset(findings);
	if (any_matches(NVIDIA_DEVICES, has_outputs))
		check_x_driver(findings);
}
