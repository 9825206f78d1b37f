# SPDX-License-Identifier: MIT
# Passes a kernel's log on, without the complaints that vkms and virtio-gpu make by themselves.

# A busy host makes vkms miss its timer.
/vblank timer overrun|vkms failure on handling vblank/ { next }

/\[ cut here \]/ { release() }
/\[ cut here \]/ || held != "" {
	held = held $0 "\n"
	if (/\[ end trace /) {
		if (is_vkms_race() || is_virtio_gpu_race())
			held = ""
		release()
	}
	next
}
{ print }
END { release() }

function release() {
	printf "%s", held
	held = ""
}

# Up to 6.12, vkms warns if its timer fires between two reads that a commit makes without a lock.
function is_vkms_race() {
	return held ~ /WARNING: [^\n]* vkms_get_vblank_timestamp\+/ &&
	       held ~ /\] +drm_crtc_next_vblank_start\+/ && held !~ /\[presentstat/
}

# virtio-gpu frees fbdev's buffer as it is unloaded, and does not wait for the host to answer that.
function is_virtio_gpu_race() {
	return held ~ /WARNING: [^\n]* drm_mm_takedown\+/ && held ~ /\] +virtio_dev_remove\+/ &&
	       held !~ /\[presentstat/
}
