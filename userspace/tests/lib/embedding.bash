# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# What the tests of docs/libraries/embedding.md share.

# shellcheck source=userspace/tests/fixtures/support/await.sh
. userspace/tests/fixtures/support/await.sh
# shellcheck source=userspace/tests/fixtures/support/docs.sh
. userspace/tests/fixtures/support/docs.sh

# A program that needs both libraries, and has them speak to the compositor.
write_program() {
	cat >program.c <<-'EOF'
		#include <presentstat-wayland.h>
		#include <string.h>
		#include <wayland-client.h>

		static void on_global(void *data, struct wl_registry *registry, uint32_t name,
				      const char *interface, uint32_t version)
		{
			(void)version;
			if (!strcmp(interface, "wl_compositor"))
				*(void **)data = wl_registry_bind(registry, name, &wl_compositor_interface, 1);
		}

		int main(void)
		{
			static const struct wl_registry_listener listener = { on_global, NULL };
			struct wl_display *display = wl_display_connect(NULL);
			struct presentstat_window *window;
			struct presentstat_pacer *pacer;
			void *compositor = NULL;

			if (!display || presentstat_get_version() != PRESENTSTAT_VERSION_NUMBER)
				return 1;
			wl_registry_add_listener(wl_display_get_registry(display), &listener, &compositor);
			wl_display_roundtrip(display);
			if (presentstat_window_create(display, wl_compositor_create_surface(compositor), &window) ||
			    presentstat_pacer_create_window(window, &pacer))
				return 2;
			presentstat_pacer_destroy(pacer);
			return presentstat_window_present(window, 1) || wl_display_roundtrip(display) < 0;
		}
	EOF
}

# run_program COMMAND...: on a scripted compositor.
run_program() {
	local -x XDG_RUNTIME_DIR=$BATS_TEST_TMPDIR WAYLAND_DISPLAY=scripted
	local compositor status=0
	"$BUILD/tests/fixtures/windows/compositor" scripted wlroots >/dev/null 3>&- &
	compositor=$!
	await test -S "$XDG_RUNTIME_DIR/scripted" && timeout 60 "$@" || status=$?
	kill "$compositor"
	wait "$compositor" || true
	rm -f "$XDG_RUNTIME_DIR/scripted"
	return "$status"
}
