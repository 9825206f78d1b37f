// SPDX-License-Identifier: MIT
/* Whether the running kernel has what the module needs. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "cli/cmd/doctor/checks.h"
#include "cli/util/files.h"
#include "common/units.h"

/* Besides CONFIG_MODULES, these are the options that module/compat.h insists on. */
static const struct requirement {
	const char *option;
	const char *alternative;
} requirements[] = {
	{ .option = "CONFIG_MODULES" },
	{ .option = "CONFIG_64BIT" },
	{ .option = "CONFIG_DRM" },
	{ .option = "CONFIG_DRM_KMS_HELPER" },
	{ .option = "CONFIG_FUNCTION_TRACER" },
	{ .option = "CONFIG_FSNOTIFY" },
	{ .option = "CONFIG_DYNAMIC_FTRACE" },
	{ "CONFIG_DYNAMIC_FTRACE_WITH_ARGS", "CONFIG_DYNAMIC_FTRACE_WITH_REGS" },
};

void check_headers(struct findings *findings, const char *release)
{
	char path[PATH_MAX];
	int error;

	snprintf(path, sizeof(path), "/lib/modules/%s/build/Makefile", release);
	error = file_value(path).error;
	if (!error) {
		found_ok("the kernel's headers are installed");
	} else if (error == ENOENT) {
		found_problem(findings, "no kernel headers in /lib/modules/%s/build", release);
		advise("Debian, Ubuntu: sudo apt install linux-headers-%s", release);
		advise("Fedora: kernel-devel. Arch: linux-headers.");
		advise("If the kernel was upgraded since it booted, reboot first.");
	} else {
		found_unknown(findings, "the kernel's headers: %s: %s", path, strerror(error));
	}
}

static bool enables(const char *line, const char *option)
{
	size_t length = option ? strlen(option) : 0;

	return option && !strncmp(line, option, length) && line[length] == '=' &&
	       (line[length + 1] == 'y' || line[length + 1] == 'm');
}

/* Returns false unless @path, compressed or not, could be read whole and is a configuration. */
static bool read_config(const char *path, bool met[COUNT_OF(requirements)])
{
	gzFile file = gzopen(path, "re");
	bool is_config = false;
	char line[256];
	int error;

	if (!file)
		return false;
	memset(met, 0, COUNT_OF(requirements) * sizeof(met[0]));
	while (gzgets(file, line, sizeof(line))) {
		is_config |= !strncmp(line, "CONFIG_", strlen("CONFIG_"));
		for (size_t i = 0; i < COUNT_OF(requirements); i++)
			met[i] |= enables(line, requirements[i].option) ||
				  enables(line, requirements[i].alternative);
	}
	gzerror(file, &error);
	gzclose(file);
	return is_config && error == Z_OK;
}

void check_kernel_options(struct findings *findings, const char *release)
{
	char in_boot[PATH_MAX], in_headers[PATH_MAX];
	bool met[COUNT_OF(requirements)], all_met = true;

	snprintf(in_boot, sizeof(in_boot), "/boot/config-%s", release);
	snprintf(in_headers, sizeof(in_headers), "/lib/modules/%s/build/.config", release);
	if (!read_config("/proc/config.gz", met) && !read_config(in_boot, met) &&
	    !read_config(in_headers, met)) {
		found_unknown(findings, "the kernel's options: its configuration cannot be read");
		advise("It is not in /proc/config.gz, /boot or the headers, or only for root.");
		return;
	}
	for (size_t i = 0; i < COUNT_OF(requirements); i++) {
		const char *alternative = requirements[i].alternative;

		if (!met[i])
			found_problem(findings, "the kernel lacks %s%s%s", requirements[i].option,
				      alternative ? " or " : "", alternative ? alternative : "");
		all_met &= met[i];
	}
	if (all_met)
		found_ok("the kernel has the options that the module needs");
	else
		advise("Boot a kernel that is built with what this one lacks.");
}

/* A sysctl that does not exist goes with an option that the kernel lacks. */
static bool sysctl_is(struct findings *findings, const char *path, const char *text)
{
	struct value value = file_value(path);

	if (value.error && value.error != ENOENT)
		found_unknown(findings, "%s: %s", path, strerror(value.error));
	return !strcmp(value.text, text);
}

void check_sysctls(struct findings *findings)
{
	if (sysctl_is(findings, "/proc/sys/kernel/ftrace_enabled", "0")) {
		found_problem(findings, "ftrace is switched off, so the module cannot load");
		advise("  sudo sysctl kernel.ftrace_enabled=1");
		advise("If it is off after each boot, look for that name in /etc/sysctl.d.");
	}
	if (sysctl_is(findings, "/proc/sys/kernel/modules_disabled", "1")) {
		found_problem(findings, "kernel.modules_disabled is set, so no module can load");
		advise("Only a reboot clears it. Load presentstat at boot, before it is set.");
	}
}
