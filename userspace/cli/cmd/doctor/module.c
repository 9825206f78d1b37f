// SPDX-License-Identifier: MIT
#include <errno.h>
#include <libkmod.h>
#include <string.h>

#include "cli/cmd/doctor/checks.h"
#include "cli/util/files.h"
#include "cli/util/text.h"

#define MODULE_NAME "presentstat"
#define MODULE_DIRECTORY "/sys/module/" MODULE_NAME

static void read_installed(const struct kmod_module *file, struct module_state *module)
{
	struct kmod_list *info = NULL, *entry;
	int result = kmod_module_get_info(file, &info);

	/* ENOENT: it is not in depmod's index, or no longer where that says. */
	if (result < 0) {
		module->installed_error = result == -ENOENT ? 0 : -result;
		return;
	}
	module->installed.present = true;
	for (entry = info; entry; entry = kmod_list_next(info, entry)) {
		const char *key = kmod_module_info_get_key(entry);

		if (!strcmp(key, "version"))
			text_copy(module->installed.version, sizeof(module->installed.version),
				  kmod_module_info_get_value(entry));
		else if (!strcmp(key, "sig_id"))
			module->installed_is_signed = true;
	}
	kmod_module_info_free_list(info);
}

static void find_installed(struct module_state *module)
{
	struct kmod_ctx *kmod = must(kmod_new(NULL, (const char *const[]){ NULL }));
	struct kmod_module *file;
	int error;

	kmod_set_log_priority(kmod, 0);
	error = kmod_module_new_from_name(kmod, MODULE_NAME, &file);
	if (error) {
		module->installed_error = -error;
	} else {
		read_installed(file, module);
		kmod_module_unref(file);
	}
	kmod_unref(kmod);
}

struct module_state module_inspect(void)
{
	struct module_state module = { .loaded.present = file_exists(MODULE_DIRECTORY) };
	struct value version = file_value(MODULE_DIRECTORY "/version");

	text_copy(module.loaded.version, sizeof(module.loaded.version), version.text);
	find_installed(&module);
	return module;
}

bool module_is_ours(const struct module_copy *copy)
{
	return !strcmp(copy->version, PRESENTSTAT_VERSION);
}

static const char *version_of(const struct module_copy *copy)
{
	return copy->version[0] ? copy->version : "unknown";
}

static void advise_install(void)
{
	advise("Install presentstat-dkms " PRESENTSTAT_VERSION ", or in the source tree run");
	advise("'sudo make install' ('sudo make load' for a first try).");
}

static void check_loaded(struct findings *findings, const struct module_state *module)
{
	if (module_is_ours(&module->loaded)) {
		found_ok("the module is loaded, version " PRESENTSTAT_VERSION);
		return;
	}
	found_problem(findings, "the loaded module is version %s, but this program is %s",
		      version_of(&module->loaded), PRESENTSTAT_VERSION);
	if (!module_is_ours(&module->installed))
		advise_install();
	advise("To change to the installed module, stop what uses presentstat and run:");
	advise("  sudo rmmod presentstat && sudo modprobe presentstat");
}

static void check_installed(struct findings *findings, const struct module_state *module,
			    const char *release)
{
	if (module_is_ours(&module->installed)) {
		found_problem(findings, "the module is installed, but not loaded");
		advise("  sudo modprobe presentstat");
		advise("If that fails, 'sudo dmesg' says why.");
	} else if (module->installed.present) {
		found_problem(findings,
			      "the module is not loaded, and the one installed is %s, not %s",
			      version_of(&module->installed), PRESENTSTAT_VERSION);
		advise_install();
	} else if (module->installed_error) {
		found_problem(findings,
			      "the module is not loaded, and the one installed is unreadable");
		advise("Reading it gave: %s.", strerror(module->installed_error));
		advise("Try 'sudo modprobe presentstat'. If that fails, install it again.");
	} else {
		found_problem(findings, "the module is not loaded, nor installed for Linux %s",
			      release);
		if (file_exists("/var/lib/dkms/" MODULE_NAME "/" PRESENTSTAT_VERSION)) {
			advise("DKMS has its source, but has not built it for this kernel:");
			advise("  sudo dkms install presentstat/" PRESENTSTAT_VERSION);
			advise("  sudo modprobe presentstat");
		} else {
			advise_install();
		}
	}
}

void check_module(struct findings *findings, const struct module_state *module, const char *release)
{
	if (module->loaded.present) {
		check_loaded(findings, module);
		return;
	}
	check_installed(findings, module, release);
	advise("run, report and export work without it.");
}
