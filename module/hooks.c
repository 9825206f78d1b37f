// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/build_bug.h>
#include <linux/preempt.h>
#include <linux/stringify.h>

#include <drm/drm_atomic_helper.h>
#include <drm/drm_damage_helper.h>
#include <drm/drm_file.h>
#include <drm/drm_modeset_lock.h>
#include <drm/drm_probe_helper.h>
#include <drm/drm_vblank.h>

#include "compat.h"
#include "cpu_time.h"
#include "hooks.h"
#include "legacy.h"
#include "observe.h"
#include "probe.h"

#define ARG(n) ps_hook_argument(regs, n)
#define PTR(n) ((void *)ARG(n))

/*
 * No hook calls a hooked function, so they go without ftrace's recursion guard.
 * Preemption off is the cheapest RCU read section, and keeps their card alive.
 */
#define PS_CALLBACK(name, statement)							\
	static void name(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops, \
			 struct ftrace_regs *regs)					\
	{										\
		preempt_disable();							\
		statement;								\
		preempt_enable();							\
	}

/* Every flip passes these too, and pays for no more than the test. */
#define PS_CALLBACK_BESIDE_PROBES(name, statement)					\
	static noinline void name##_beside_probe(struct ftrace_regs *regs)		\
	{										\
		preempt_disable();							\
		statement;								\
		preempt_enable();							\
	}										\
	static void name(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops, \
			 struct ftrace_regs *regs)					\
	{										\
		if (unlikely(atomic_read(&ps_probed_cards)))				\
			name##_beside_probe(regs);					\
	}

PS_CALLBACK(ps_on_commit, ps_observe_commit(PTR(0), true))
PS_CALLBACK(ps_on_nonblocking_commit, ps_observe_commit(PTR(0), false))
PS_CALLBACK(ps_on_swap, ps_observe_swap(PTR(0)))
PS_CALLBACK(ps_on_async_commit, ps_observe_async_update(PTR(1)))
PS_CALLBACK(ps_on_arm, ps_observe_arm(PTR(0), &((struct drm_pending_vblank_event *)PTR(1))->base))
PS_CALLBACK(ps_on_hw_done, ps_observe_hw_done(PTR(0)))
PS_CALLBACK(ps_on_vblank_event, ps_observe_event(PTR(0), PTR(1), ARG(2), PS_SENT_BY_VBLANK_CODE))
PS_CALLBACK(ps_on_other_event, ps_observe_event(PTR(0), PTR(1), 0, PS_SENT_BY_OTHER_CODE))
PS_CALLBACK(ps_on_any_event, ps_observe_event(PTR(0), PTR(1), ARG(2), PS_SENT_BY_ANYBODY))
PS_CALLBACK(ps_on_clear, ps_observe_clear(PTR(0)))
PS_CALLBACK(ps_on_flip_ioctl, ps_observe_flip_ioctl(PTR(0), PTR(1)))
PS_CALLBACK(ps_on_event_reserved, ps_observe_event_reserved(PTR(0), PTR(1), PTR(2), PTR(3)))
PS_CALLBACK(ps_on_event_cancelled, ps_observe_event_cancelled(PTR(0), PTR(1)))
PS_CALLBACK(ps_on_vblank_on, ps_observe_vblank_power(PTR(0), true))
PS_CALLBACK(ps_on_vblank_off, ps_observe_vblank_power(PTR(0), false))
PS_CALLBACK(ps_on_probe, ps_observe_probe(PTR(0)))
PS_CALLBACK(ps_on_backoff, ps_observe_locking(PS_LOCKING_BACKS_OFF))
PS_CALLBACK_BESIDE_PROBES(ps_on_locking, ps_observe_locking(PS_LOCKING_BEGINS))
PS_CALLBACK_BESIDE_PROBES(ps_on_unlocking, ps_observe_unlocking(PTR(0)))

static void ps_on_dirtyfb(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			  struct ftrace_regs *regs)
{
	const struct drm_clip_rect *clips = PTR(4);

	if (!clips)
		ps_observe_whole_dirtyfb();
}

static void ps_on_fence_wait(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			     struct ftrace_regs *regs)
{
	/* Only the low byte of a bool's register is defined. */
	bool before_swap = (u8)ARG(2);

	if (!before_swap) {
		ps_cpu_time_tail_begins(PTR(1));
		return;
	}
	preempt_disable();
	ps_observe_fence_wait(PTR(1));
	preempt_enable();
}

struct ps_hook {
	const char *name;
	void *function;		/* NULL if DRM does not export it */
	struct ftrace_ops ops;
};

/* PERMANENT, or kernel.ftrace_enabled=0 would blind the module without a word. */
#define PS_HOOK_AT(pattern, address, callback) {					\
	.name = pattern,								\
	.function = address,								\
	.ops = { .func = callback, .flags = FTRACE_OPS_FL_PERMANENT | PS_FTRACE_ARGUMENT_FLAGS }, \
}

/*
 * Taking the address pins DRM's modules. A rename is a build error, and so is a
 * change of type, after which the callback would read the wrong registers.
 */
#define PS_HOOK(target, callback, result, ...)						\
	PS_HOOK_AT(__stringify(target),							\
		   (void *)target + BUILD_BUG_ON_ZERO(!__same_type(target, result(__VA_ARGS__))), \
		   callback)

static struct ps_hook ps_hooks[] = {
	PS_HOOK(drm_atomic_helper_dirtyfb, ps_on_dirtyfb,
		int, struct drm_framebuffer *, struct drm_file *, unsigned int, unsigned int,
		struct drm_clip_rect *, unsigned int),
	PS_HOOK(drm_atomic_commit, ps_on_commit,
		int, struct drm_atomic_state *),
	PS_HOOK(drm_atomic_nonblocking_commit, ps_on_nonblocking_commit,
		int, struct drm_atomic_state *),
	PS_HOOK(drm_atomic_helper_wait_for_fences, ps_on_fence_wait,
		int, struct drm_device *, struct drm_atomic_state *, bool),
	PS_HOOK(drm_atomic_helper_swap_state, ps_on_swap,
		int, struct drm_atomic_state *, bool),
	PS_HOOK(drm_atomic_helper_async_commit, ps_on_async_commit,
		void, struct drm_device *, struct drm_atomic_state *),
	PS_HOOK(drm_crtc_arm_vblank_event, ps_on_arm,
		void, struct drm_crtc *, struct drm_pending_vblank_event *),
	PS_HOOK(drm_atomic_helper_commit_hw_done, ps_on_hw_done,
		void, struct drm_atomic_state *),
	PS_HOOK(drm_send_event_timestamp_locked, ps_on_vblank_event,
		void, struct drm_device *, struct drm_pending_event *, ktime_t),
	PS_HOOK(drm_send_event_locked, ps_on_other_event,
		void, struct drm_device *, struct drm_pending_event *),
	PS_HOOK(drm_atomic_state_default_clear, ps_on_clear,
		void, struct drm_atomic_state *),
	PS_HOOK(drm_modeset_drop_locks, ps_on_unlocking,
		void, struct drm_modeset_acquire_ctx *),
	PS_HOOK(drm_modeset_backoff, ps_on_backoff,
		int, struct drm_modeset_acquire_ctx *),
	PS_HOOK(drm_modeset_acquire_init, ps_on_locking,
		void, struct drm_modeset_acquire_ctx *, u32),
	PS_HOOK(drm_helper_probe_single_connector_modes, ps_on_probe,
		int, struct drm_connector *, u32, u32),
	PS_HOOK(drm_helper_probe_detect, ps_on_probe,
		int, struct drm_connector *, struct drm_modeset_acquire_ctx *, bool),
};

/*
 * GCC inlines drm_helper_probe_detect() into DRM's polling and hotplug code, which then
 * calls this static function. If that is inlined or renamed too, their probes go unseen.
 */
static struct ps_hook ps_poll_hook = PS_HOOK_AT("drm_helper_probe_detect_ctx", NULL, ps_on_probe);
static bool ps_poll_hooked;

/*
 * Link-time optimisation inlines the two exported senders into DRM's own code,
 * which then calls their static helper. ThinLTO gives that a suffix, and keeps its
 * arguments, since it is called from other files.
 */
static struct ps_hook ps_lto_hook =
	PS_HOOK_AT("drm_send_event_helper.llvm.*", NULL, ps_on_any_event);
static bool ps_lto_hooked;

static struct ps_hook ps_legacy_hooks[] = {
	PS_HOOK(drm_crtc_vblank_off, ps_on_vblank_off,
		void, struct drm_crtc *),
	PS_HOOK(drm_crtc_vblank_on, ps_on_vblank_on,
		void, struct drm_crtc *),
	PS_HOOK(drm_event_cancel_free, ps_on_event_cancelled,
		void, struct drm_device *, struct drm_pending_event *),
	/* No installed header declares it; DRM's ioctl table fixes its type. */
	PS_HOOK_AT("drm_mode_page_flip_ioctl", NULL, ps_on_flip_ioctl),
	PS_HOOK(drm_event_reserve_init, ps_on_event_reserved,
		int, struct drm_device *, struct drm_file *, struct drm_pending_event *,
		struct drm_event *),
};

/* Guarded by the mutex of DRM's class, in whose callbacks cards are attached. */
static int ps_legacy_status = -EAGAIN;

static int ps_hook_install(struct ps_hook *hook)
{
	char pattern[64];
	int ret;

	strscpy(pattern, hook->name, sizeof(pattern));
	if (hook->function)
		ret = ftrace_set_filter_ip(&hook->ops, (unsigned long)hook->function, 0, 0);
	else
		ret = ftrace_set_filter(&hook->ops, (unsigned char *)pattern, strlen(pattern), 0);

	/* Never register without a filter: that would hook every function. */
	if (!ret)
		ret = register_ftrace_function(&hook->ops);
	if (ret)
		ftrace_free_filter(&hook->ops);
	return ret;
}

static void ps_hooks_remove(struct ps_hook *hooks, unsigned int count)
{
	while (count--) {
		unregister_ftrace_function(&hooks[count].ops);
		ftrace_free_filter(&hooks[count].ops);
	}
}

static int ps_hooks_install(struct ps_hook *hooks, unsigned int count)
{
	unsigned int i;

	for (i = 0; i < count; i++) {
		int ret = ps_hook_install(&hooks[i]);

		if (ret) {
			pr_err("cannot hook %s (error %d); is the sysctl kernel.ftrace_enabled 1?\n",
			       hooks[i].name, ret);
			ps_hooks_remove(hooks, i);
			return ret;
		}
	}
	return 0;
}

int ps_hooks_init(void)
{
	int ret = ps_hooks_install(ps_hooks, ARRAY_SIZE(ps_hooks));

	if (ret)
		return ret;
	/* Where the helper is missing, either nothing needs it or the cards say they are blind. */
	if (IS_ENABLED(CONFIG_LTO_CLANG))
		ps_lto_hooked = !ps_hook_install(&ps_lto_hook);
	ps_poll_hooked = !ps_hook_install(&ps_poll_hook);
	return 0;
}

/* It tries once: an ftrace_ops whose filter was freed must not be used again. */
int ps_hooks_add_legacy(void)
{
	if (ps_legacy_status == -EAGAIN)
		ps_legacy_status = ps_hooks_install(ps_legacy_hooks, ARRAY_SIZE(ps_legacy_hooks)) ?
					   -EOPNOTSUPP : 0;
	return ps_legacy_status;
}

void ps_hooks_exit(void)
{
	if (!ps_legacy_status)
		ps_hooks_remove(ps_legacy_hooks, ARRAY_SIZE(ps_legacy_hooks));
	ps_hooks_remove(&ps_poll_hook, ps_poll_hooked);
	ps_hooks_remove(&ps_lto_hook, ps_lto_hooked);
	ps_hooks_remove(ps_hooks, ARRAY_SIZE(ps_hooks));
}
