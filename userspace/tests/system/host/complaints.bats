#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Which of a guest kernel's warnings fail a run.

race() {
	cat <<-'END'
		[  3.979929] ------------[ cut here ]------------
		[  3.979984] WARNING: CPU: 0 PID: 25 at drivers/gpu/drm/vkms/vkms_crtc.c:100 vkms_get_vblank_timestamp+0x160/0x1c0 [vkms]
		[  3.980042] Modules linked in: vgem presentstat(O) vkms drm_shmem_helper
		[  3.980774] Call Trace:
		[  3.980848]  drm_crtc_get_last_vbltimestamp+0xcc/0x150
		[  3.981066]  drm_crtc_next_vblank_start+0x150/0x2a0
		[  3.981167]  drm_atomic_helper_wait_for_fences+0x1bd/0x7b0
		[  3.982978] ---[ end trace 0000000000000000 ]---
	END
}

complaints() {
	awk -f scripts/guest/complaints.awk
}

@test "vkms's race with its own timer is left out, and what is around it is not" {
	[ "$({ echo before && race && echo 'BUG: after'; } | complaints)" = $'before\nBUG: after' ]
}

@test "a warning elsewhere, from another caller, through the module or cut short is kept" {
	local change
	for change in s/vkms_get_vblank_timestamp/other/ s/drm_crtc_next_vblank_start/other/ \
		's/0x7b0/& [presentstat]/' '/end trace/d'; do
		diff <(race | sed "$change") <(race | sed "$change" | complaints)
	done
}

@test "a buffer that is left at an unload is virtio-gpu's own race, but no other driver's" {
	local left='s/vkms_get_vblank_timestamp/drm_mm_takedown/; s/drm_crtc_next_vblank_start'
	[ -z "$(race | sed "$left/virtio_dev_remove/" | complaints)" ]
	race | sed "$left/pci_device_remove/" | complaints | grep WARNING
}
