/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every difference between kernels, found by feature: stable trees backport.
 * What the preprocessor cannot find out, Kbuild looks up in the kernel's headers.
 */
#ifndef PS_COMPAT_H
#define PS_COMPAT_H

#include <linux/device.h>
#include <linux/ftrace.h>
#include <linux/ptrace.h>

#include <drm/drm_atomic.h>

#if !IS_ENABLED(CONFIG_64BIT)
#error "presentstat needs a 64-bit kernel (CONFIG_64BIT)."
#endif
#if !IS_ENABLED(CONFIG_DRM)
#error "presentstat needs a kernel built with CONFIG_DRM."
#endif
#if !IS_ENABLED(CONFIG_DRM_KMS_HELPER)
#error "presentstat needs a kernel built with CONFIG_DRM_KMS_HELPER; any KMS driver selects it."
#endif
#if !IS_ENABLED(CONFIG_FSNOTIFY)
#error "presentstat needs a kernel built with CONFIG_FSNOTIFY; inotify selects it."
#endif
#if !IS_ENABLED(CONFIG_DYNAMIC_FTRACE)
#error "presentstat needs a kernel built with CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE."
#endif

#if IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) && defined(PS_HAVE_FTRACE_REGS_GET_ARGUMENT)
#define PS_FTRACE_ARGUMENT_FLAGS 0
#define ps_hook_argument(regs, n) ftrace_regs_get_argument(regs, n)
#elif IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) && IS_ENABLED(CONFIG_X86_64)
/* Before that accessor, x86 already saved the arguments without being asked for all registers. */
#define PS_FTRACE_ARGUMENT_FLAGS 0
#define ps_hook_argument(fregs, n) regs_get_kernel_argument(&(fregs)->regs, n)
#elif IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS)
#define PS_FTRACE_ARGUMENT_FLAGS FTRACE_OPS_FL_SAVE_REGS
#define ps_hook_argument(regs, n) regs_get_kernel_argument(ftrace_get_regs(regs), n)
#else
#error "presentstat needs CONFIG_DYNAMIC_FTRACE_WITH_ARGS or CONFIG_DYNAMIC_FTRACE_WITH_REGS."
#endif

#ifdef PS_CLASS_CALLBACKS_TAKE_INTERFACE
#define PS_CLASS_CALLBACK_PARAMETERS(dev) struct device *dev, struct class_interface *interface
#else
#define PS_CLASS_CALLBACK_PARAMETERS(dev) struct device *dev
#endif

#ifdef PS_HAVE_STRUCT_ATOMIC_COMMIT
#define drm_atomic_state drm_atomic_commit
#define drm_atomic_state_default_clear drm_atomic_commit_default_clear
#endif

/* The state that DRM frees when it clears an atomic state: the old one once they are swapped. */
#ifdef PS_HAVE_STATE_TO_DESTROY
#define ps_state_to_destroy(crtc_entry) ((crtc_entry)->state_to_destroy)
#else
#define ps_state_to_destroy(crtc_entry) ((crtc_entry)->state)
#endif

#ifdef CONFIG_SCHED_INFO
#define PS_HAVE_SCHED_INFO 1
#define ps_waited_for_cpu_ns() READ_ONCE(current->sched_info.run_delay)
#define ps_arrived_on_cpu_ns() READ_ONCE(current->sched_info.last_arrival)
#else
#define PS_HAVE_SCHED_INFO 0
#define ps_waited_for_cpu_ns() 0
#define ps_arrived_on_cpu_ns() 0
#endif

#ifndef PS_HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, callback, clock, mode) do {	\
	hrtimer_init(timer, clock, mode);			\
	(timer)->function = callback;				\
} while (0)
#endif

/* The rest is for the test driver. */
#ifdef PS_TESTS

#ifdef PS_HAVE_DRM_DRIVER_DATE
#define PS_DRM_DRIVER_DATE .date = "0",
#else
#define PS_DRM_DRIVER_DATE
#endif

#ifdef PS_ASYNC_CHECK_TAKES_FLIP
#define PS_ASYNC_CHECK_PARAMETERS(plane, state) \
	struct drm_plane *plane, struct drm_atomic_state *state, bool flip
#else
#define PS_ASYNC_CHECK_PARAMETERS(plane, state) \
	struct drm_plane *plane, struct drm_atomic_state *state
#endif

#endif /* PS_TESTS */

#endif
