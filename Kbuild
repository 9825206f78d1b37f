# SPDX-License-Identifier: GPL-2.0

obj-m += presentstat.o
presentstat-y := $(addprefix module/, access.o account.o atomic.o card.o chardev.o cpu_time.o \
	delays.o device.o evdi.o fence.o hooks.o legacy.o main.o observe.o probe.o query.o \
	reader.o report.o report_check.o report_ring.o review.o ring.o search.o stream.o tracker.o \
	vblank.o waitlist.o)

ccflags-y += -I$(src)/uapi
# The module runs inside ftrace callbacks, so it must not be traced itself.
ccflags-remove-y += $(CC_FLAGS_FTRACE)

# $(call ps_probe,MACRO,HEADER,PATTERN) defines MACRO for compat.h if HEADER matches PATTERN.
ps_probe = $(if $(shell grep -ls '$(3)' $(srctree)/include/$(2)),-D$(1))
ps_features := \
	$(call ps_probe,PS_CLASS_CALLBACKS_TAKE_INTERFACE,linux/device/class.h,add_dev.*class_interface) \
	$(call ps_probe,PS_HAVE_FTRACE_REGS_GET_ARGUMENT,linux/ftrace*.h,ftrace_regs_get_argument) \
	$(call ps_probe,PS_HAVE_HRTIMER_SETUP,linux/hrtimer.h,void hrtimer_setup.struct) \
	$(call ps_probe,PS_HAVE_STRUCT_ATOMIC_COMMIT,drm/drm_atomic.h,drm_atomic_commit_default_clear) \
	$(call ps_probe,PS_HAVE_STATE_TO_DESTROY,drm/drm_atomic.h,state_to_destroy)
ccflags-y += $(ps_features)

ifdef PRESENTSTAT_TESTS
obj-m += fakegpu.o
fakegpu-y := $(addprefix kunit/fakegpu/, atomic.o device.o habits.o legacy.o scanout.o)
ps_test_features := \
	$(call ps_probe,PS_HAVE_DRM_DRIVER_DATE,drm/drm_drv.h,char .date;) \
	$(call ps_probe,PS_ASYNC_CHECK_TAKES_FLIP,drm/drm_modeset_helper_vtables.h,bool flip)
ccflags-y += -DPS_TESTS $(ps_test_features)

ifdef CONFIG_KUNIT
obj-m += presentstat_kunit.o
presentstat_kunit-y := $(addprefix kunit/, access_test.o delays_test.o report_test.o \
	ring_test.o tracker_test.o subjects.o)
endif
endif
