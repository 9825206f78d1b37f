// SPDX-License-Identifier: MIT
/* Whether the kernel insists on signed modules, and how to satisfy it. */
#include <errno.h>
#include <string.h>

#include "cli/cmd/doctor/checks.h"
#include "cli/util/files.h"

#define SECURITYFS "/sys/kernel/security"
#define EFI "/sys/firmware/efi"
#define SECURE_BOOT EFI "/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
/* An EFI variable's value follows its attributes. */
#define EFI_ATTRIBUTES_SIZE 4

#define DKMS_CERTIFICATE "/var/lib/dkms/mok.pub"
#define UBUNTU_CERTIFICATE "/var/lib/shim-signed/mok/MOK.der"

enum answer {
	NO,
	YES,
	UNKNOWN
};

static enum answer is_locked_down(void)
{
	struct value value = file_value(SECURITYFS "/lockdown");

	if (!value.error)
		return strstr(value.text, "[none]") ? NO : YES;
	/* The file is missing from a kernel without lockdown, but also if nothing is mounted. */
	if (value.error == ENOENT && (file_exists(SECURITYFS "/lsm") || !file_exists(SECURITYFS)))
		return NO;
	return UNKNOWN;
}

static enum answer has_sig_enforce(void)
{
	struct value value = file_value("/sys/module/module/parameters/sig_enforce");

	if (value.error)
		return value.error == ENOENT ? NO : UNKNOWN;
	return strcmp(value.text, "Y") ? NO : YES;
}

static enum answer has_secure_boot(void)
{
	struct value value = file_value(SECURE_BOOT);

	if (value.error)
		return file_exists(EFI) ? UNKNOWN : NO;
	return value.text[EFI_ATTRIBUTES_SIZE] ? YES : NO;
}

static void advise_enrolment(void)
{
	const char *certificate =
		file_exists(UBUNTU_CERTIFICATE) ? UBUNTU_CERTIFICATE : DKMS_CERTIFICATE;

	advise("DKMS signs what it builds; 'make load' does not. Enrol its key, once:");
	advise("1. sudo mokutil --import %s", certificate);
	advise("   It asks you to make up a password.");
	advise("2. Reboot. In the MOK manager choose Enroll MOK, and give that password.");
	advise("3. sudo mokutil --test-key %s", certificate);
	advise("   It should say that the key is enrolled.");
	advise("If /etc/dkms/framework.conf sets mok_certificate, use that file.");
}

/* The kernel takes no machine owner's key unless it was booted securely. */
static void advise_signing(void)
{
	enum answer secure_boot = has_secure_boot();

	if (secure_boot == YES)
		advise("Secure Boot is on.");
	else if (secure_boot == UNKNOWN)
		advise("Whether Secure Boot is on is unknown: ask 'mokutil --sb-state'. If it is:");
	if (secure_boot != NO)
		advise_enrolment();
	if (secure_boot != YES) {
		advise("With Secure Boot off, boot without lockdown= and module.sig_enforce=, or");
		advise("sign the module with a key that is built into the kernel.");
	}
}

/* Secure Boot by itself refuses no module: kernels that act on it turn on one of these two. */
void check_signing(struct findings *findings, const struct module_state *module)
{
	enum answer lockdown = is_locked_down(), sig_enforce = has_sig_enforce();
	const char *cause = sig_enforce != YES ? "lockdown" :
			    lockdown != YES    ? "module.sig_enforce" :
						 "lockdown, module.sig_enforce";

	if (lockdown == NO && sig_enforce == NO)
		return;
	if (lockdown != YES && sig_enforce != YES) {
		found_unknown(findings, "whether the kernel takes only signed modules");
		advise("Cannot read %s.",
		       lockdown == UNKNOWN ? SECURITYFS "/lockdown" : "module.sig_enforce");
		if (has_secure_boot() == YES)
			advise_signing();
		return;
	}
	if (module->installed_is_signed) {
		found_unknown(findings, "whether the kernel trusts the key that signed the module");
		advise("It takes only trusted keys (%s).", cause);
		advise("If modprobe says that the key was rejected, it does not.");
	} else {
		found_problem(findings, "the kernel refuses unsigned modules (%s)", cause);
		if (module->installed.present)
			advise("The installed module is unsigned: build it again with DKMS 3.");
	}
	advise_signing();
}
