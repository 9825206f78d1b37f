// SPDX-License-Identifier: MIT
/* Settings of the machine that make programs stutter. */
#include <string.h>

#include "cli/cmd/doctor/checks.h"
#include "cli/util/machine.h"

/* Each reading of these is a system call and a slow access to a chip, which all CPUs share. */
static void check_clock_source(void)
{
	struct value source = machine_clock_source();

	if (strcmp(source.text, "hpet") != 0 && strcmp(source.text, "acpi_pm") != 0)
		return;
	found_hint("the clock source is %s, which is slow to read; games read it very often",
		   source.text);
	advise("'sudo dmesg | grep -i tsc' says why the kernel does not use the CPU's counter.");
	advise("Take clocksource= off the kernel's command line, or update the firmware.");
}

/* The CPU has the flag only while the kernel traps split locks. */
static void check_split_locks(void)
{
	if (!machine_cpu_has("split_lock_detect") ||
	    strcmp(file_value("/proc/sys/kernel/split_lock_mitigate").text, "1") != 0)
		return;
	found_hint(
		"the kernel makes a thread sleep for 10 ms at a split lock, which some games use");
	advise("If 'sudo dmesg | grep split_lock' names your game, try:");
	advise("  sudo sysctl kernel.split_lock_mitigate=0");
}

void check_settings(void)
{
	check_clock_source();
	check_split_locks();
}
