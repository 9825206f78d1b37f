# SPDX-License-Identifier: MIT
# The front door. The scripts get make's variables through the environment. Userspace is built by
# meson, from userspace/meson.build; the module's objects are listed in Kbuild.

BUILD ?= build
export BUILD

BUILD_GOALS := userspace library sender test-programs clean
INSTALL_GOALS := install uninstall install-userspace uninstall-userspace installables
MODULE_GOALS := module load
RELEASE_GOALS := dist dist-library deb rpm arch
SCRIPT_GOALS := test lint bench demo

.PHONY: all test-all abi-baseline
.PHONY: $(BUILD_GOALS) $(INSTALL_GOALS) $(MODULE_GOALS) $(RELEASE_GOALS) $(SCRIPT_GOALS)

all: userspace
$(BUILD_GOALS):
	@scripts/build $@
$(INSTALL_GOALS):
	@scripts/packaging/install $@
$(MODULE_GOALS):
	@scripts/packaging/module $@
$(RELEASE_GOALS):
	@scripts/packaging/release $@
$(SCRIPT_GOALS):
	@scripts/$@
test-all:
	@scripts/test --all
abi-baseline: userspace
	@userspace/tests/lib/abi/describe baseline "$$BUILD/lib/libpresentstat.so" \
		"$$BUILD/lib/libpresentstat-wayland.so"
