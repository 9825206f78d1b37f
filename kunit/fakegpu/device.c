// SPDX-License-Identifier: GPL-2.0
/* One platform device, "fakegpu", which can be unbound and bound again with other parameters. */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include <drm/drm_atomic_helper.h>
#include <drm/drm_crtc_helper.h>
#include <drm/drm_drv.h>
#include <drm/drm_edid.h>
#include <drm/drm_gem_shmem_helper.h>
#include <drm/drm_modeset_helper.h>
#include <drm/drm_modeset_helper_vtables.h>
#include <drm/drm_probe_helper.h>
#include <drm/drm_self_refresh_helper.h>
#include <drm/drm_vblank.h>

#include "fakegpu.h"

#define FAKE_MAX_SIZE 4096
#define FAKE_FRAMES_BEFORE_WRAP 300

static char habit[16] = "helper";
module_param_string(habit, habit, sizeof(habit), 0600);
MODULE_PARM_DESC(habit, "Which driver to imitate from the next bind on; see habits.c");

static unsigned int crtcs = 1;
module_param(crtcs, uint, 0600);
MODULE_PARM_DESC(crtcs, "How many CRTCs, up to 4");

static bool cancel_suspend;
module_param(cancel_suspend, bool, 0600);
MODULE_PARM_DESC(cancel_suspend, "Suspend, resume and fail, so that older devices never suspend");

static unsigned int detect_ms;
module_param(detect_ms, uint, 0600);
MODULE_PARM_DESC(detect_ms, "How long a probe of a connector takes");

static bool detect_locks_crtc;
module_param(detect_locks_crtc, bool, 0600);
MODULE_PARM_DESC(detect_locks_crtc, "A probe ends by locking the CRTC, as to retrain a link");

static bool fake_is_atomic(struct drm_device *drm)
{
	return fake_habit(drm)->commit < FAKE_COMMIT_LEGACY;
}

static int fake_detect(struct drm_connector *connector, struct drm_modeset_acquire_ctx *ctx,
		       bool force)
{
	struct fake_pipe *pipe = container_of(connector, struct fake_pipe, connector);
	struct fake_device *fake = container_of(connector->dev, struct fake_device, drm);
	unsigned int ms = READ_ONCE(detect_ms);
	int ret = 0;

	WRITE_ONCE(fake->detect_to_ns, 0);
	WRITE_ONCE(fake->detect_from_ns, ktime_get_ns());
	if (ms)
		usleep_range(ms * USEC_PER_MSEC, ms * USEC_PER_MSEC + 100);
	if (READ_ONCE(detect_locks_crtc))
		ret = drm_modeset_lock(&pipe->crtc.mutex, ctx);
	WRITE_ONCE(fake->detect_to_ns, ktime_get_ns());
	return ret ?: connector_status_connected;
}

static int fake_get_modes(struct drm_connector *connector)
{
	return drm_add_modes_noedid(connector, 1024, 768);
}

static int fake_connector_check(struct drm_connector *connector, struct drm_atomic_state *state)
{
	drm_atomic_get_new_connector_state(state, connector)->self_refresh_aware =
		fake_habit(connector->dev)->self_refresh;
	return 0;
}

static const struct drm_connector_helper_funcs fake_connector_helpers = {
	.atomic_check = fake_connector_check,
	.detect_ctx = fake_detect,
	.get_modes = fake_get_modes,
};

static const struct drm_connector_funcs fake_atomic_connector_funcs = {
	.fill_modes = drm_helper_probe_single_connector_modes,
	.destroy = drm_connector_cleanup,
	.reset = drm_atomic_helper_connector_reset,
	.atomic_duplicate_state = drm_atomic_helper_connector_duplicate_state,
	.atomic_destroy_state = drm_atomic_helper_connector_destroy_state,
};

static const struct drm_connector_funcs fake_legacy_connector_funcs = {
	.fill_modes = drm_helper_probe_single_connector_modes,
	.destroy = drm_connector_cleanup,
	.dpms = drm_helper_connector_dpms,
};

static const struct drm_encoder_funcs fake_encoder_funcs = {
	.destroy = drm_encoder_cleanup,
};

static void fake_end_self_refresh(void *crtc)
{
	drm_self_refresh_helper_cleanup(crtc);
	/* DRM sees no modeset in switching off from self refresh, and leaves the pipe running. */
	fake_pipe_off(to_fake_pipe(crtc));
}

static int fake_output_init(struct drm_device *drm, struct fake_pipe *pipe)
{
	bool atomic = fake_is_atomic(drm);
	int ret;

	fake_pipe_init(pipe);
	ret = atomic ? fake_atomic_crtc_init(drm, pipe) : fake_legacy_crtc_init(drm, pipe);
	if (!ret && fake_habit(drm)->self_refresh)
		ret = drm_self_refresh_helper_init(&pipe->crtc) ?:
		      devm_add_action_or_reset(drm->dev, fake_end_self_refresh, &pipe->crtc);
	if (ret)
		return ret;

	pipe->encoder.possible_crtcs = drm_crtc_mask(&pipe->crtc);
	drm_connector_helper_add(&pipe->connector, &fake_connector_helpers);
	ret = drm_encoder_init(drm, &pipe->encoder, &fake_encoder_funcs, DRM_MODE_ENCODER_VIRTUAL,
			       NULL) ?:
	      drm_connector_init(drm, &pipe->connector,
				 atomic ? &fake_atomic_connector_funcs :
					  &fake_legacy_connector_funcs,
				 DRM_MODE_CONNECTOR_VIRTUAL) ?:
	      drm_connector_attach_vrr_capable_property(&pipe->connector);
	if (ret)
		return ret;

	drm_connector_set_vrr_capable_property(&pipe->connector, fake_habit(drm)->vrr);
	return drm_connector_attach_encoder(&pipe->connector, &pipe->encoder);
}

static int fake_vblanks_init(struct drm_device *drm, unsigned int count)
{
	const struct fake_habit *imitated = fake_habit(drm);
	int ret;

	if (!imitated->counter_mask)
		return 0;
	drm->max_vblank_count = imitated->counter_mask;
	drm->vblank_disable_immediate = imitated->disable_immediate;
	ret = drm_vblank_init(drm, count);
	while (!ret && imitated->count_wraps && count--)
		atomic64_set(&drm->vblank[count].count, U32_MAX - FAKE_FRAMES_BEFORE_WRAP);
	return ret;
}

static int fake_config_init(struct fake_device *fake, unsigned int count)
{
	struct drm_device *drm = &fake->drm;
	struct drm_mode_config *config = &drm->mode_config;
	int ret = drmm_mode_config_init(drm) ?: fake_vblanks_init(drm, count);
	unsigned int i;

	config->max_width = FAKE_MAX_SIZE;
	config->max_height = FAKE_MAX_SIZE;
	config->async_page_flip = fake->habit->async_flips;
	config->funcs = &fake_legacy_config_funcs;
	if (fake_is_atomic(drm)) {
		config->funcs = &fake_atomic_config_funcs;
		config->helper_private = &fake_atomic_config_helpers;
	} else {
		drm->driver_features &= ~DRIVER_ATOMIC;
	}

	for (i = 0; i < count && !ret; i++)
		ret = fake_output_init(drm, &fake->pipes[i]);
	if (!ret)
		drm_mode_config_reset(drm);
	return ret;
}

static void fake_unplug(void *data)
{
	struct drm_device *drm = data;

	drm_dev_unplug(drm);
	if (fake_is_atomic(drm))
		drm_atomic_helper_shutdown(drm);
	else
		drm_helper_force_disable_all(drm);
}

DEFINE_DRM_GEM_FOPS(fake_fops);

static struct drm_driver fake_drm_driver = {
	.driver_features = DRIVER_MODESET | DRIVER_GEM | DRIVER_ATOMIC,
	.fops = &fake_fops,
	.desc = "Imitates the habits of real drivers",
	.major = 1,
	DRM_GEM_SHMEM_DRIVER_OPS,
	PS_DRM_DRIVER_DATE
};

static int fake_probe(struct platform_device *pdev)
{
	const struct fake_habit *imitated = fake_find_habit(habit);
	unsigned int count = READ_ONCE(crtcs);
	struct fake_device *fake;

	if (!imitated || !count || count > FAKE_MAX_CRTCS)
		return -EINVAL;
	fake_drm_driver.name = (char *)(imitated->driver ?: "fakegpu");
	fake = devm_drm_dev_alloc(&pdev->dev, &fake_drm_driver, struct fake_device, drm);
	if (IS_ERR(fake))
		return PTR_ERR(fake);

	fake->habit = imitated;
	platform_set_drvdata(pdev, &fake->drm);
	return fake_config_init(fake, count) ?: drm_dev_register(&fake->drm, 0) ?:
	       devm_add_action_or_reset(&pdev->dev, fake_unplug, &fake->drm);
}

static int fake_resume(struct device *dev)
{
	struct drm_device *drm = dev_get_drvdata(dev);

	return fake_is_atomic(drm) ? drm_mode_config_helper_resume(drm) : 0;
}

static int fake_suspend(struct device *dev)
{
	struct drm_device *drm = dev_get_drvdata(dev);
	int ret = fake_is_atomic(drm) ? drm_mode_config_helper_suspend(drm) : 0;

	if (ret || !READ_ONCE(cancel_suspend))
		return ret;
	return fake_resume(dev) ?: -ECANCELED;
}

static DEFINE_SIMPLE_DEV_PM_OPS(fake_pm_ops, fake_suspend, fake_resume);

/* The mask of the CRTCs whose vblank interrupt is on. */
static ssize_t vblank_irqs_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct drm_device *drm = dev_get_drvdata(dev);
	struct drm_crtc *crtc;
	u32 mask = 0;

	drm_for_each_crtc(crtc, drm)
		if (READ_ONCE(to_fake_pipe(crtc)->irq_on))
			mask |= drm_crtc_mask(crtc);
	return sysfs_emit(buf, "%u\n", mask);
}
static DEVICE_ATTR_RO(vblank_irqs);

/* The frame counter and the time at which the first CRTC last latched a flip. */
static ssize_t latch_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct drm_device *drm = dev_get_drvdata(dev);
	struct fake_pipe *pipe = container_of(drm, struct fake_device, drm)->pipes;
	s64 time_ns;
	u32 frame;

	raw_spin_lock_irq(&pipe->lock);
	frame = pipe->latch_frame;
	time_ns = pipe->latch_ns;
	raw_spin_unlock_irq(&pipe->lock);
	return sysfs_emit(buf, "%u %lld\n", frame, time_ns);
}
static DEVICE_ATTR_RO(latch);

/* Whether DRM's helper has put the first CRTC into self refresh. */
static ssize_t self_refresh_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct drm_crtc *crtc = drm_crtc_from_index(dev_get_drvdata(dev), 0);
	bool active;

	drm_modeset_lock(&crtc->mutex, NULL);
	active = crtc->state && crtc->state->self_refresh_active;
	drm_modeset_unlock(&crtc->mutex);
	return sysfs_emit(buf, "%d\n", active);
}
static DEVICE_ATTR_RO(self_refresh);

/* When the latest probe began and ended. The end is 0 while it goes on. */
static ssize_t detect_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct drm_device *drm = dev_get_drvdata(dev);
	struct fake_device *fake = container_of(drm, struct fake_device, drm);

	return sysfs_emit(buf, "%lld %lld\n", READ_ONCE(fake->detect_from_ns),
			  READ_ONCE(fake->detect_to_ns));
}
static DEVICE_ATTR_RO(detect);

/* Any write has DRM's poll worker probe the first connector now, and returns when it has. */
static ssize_t poll_store(struct device *dev, struct device_attribute *attr, const char *buf,
			  size_t size)
{
	struct drm_device *drm = dev_get_drvdata(dev);
	struct fake_pipe *pipe = container_of(drm, struct fake_device, drm)->pipes;

	pipe->connector.polled = DRM_CONNECTOR_POLL_CONNECT | DRM_CONNECTOR_POLL_DISCONNECT;
	drm_kms_helper_poll_init(drm);
	flush_delayed_work(&drm->mode_config.output_poll_work);
	drm_kms_helper_poll_fini(drm);
	return size;
}
static DEVICE_ATTR_WO(poll);

static struct attribute *fake_attrs[] = {
	&dev_attr_vblank_irqs.attr, &dev_attr_latch.attr, &dev_attr_self_refresh.attr,
	&dev_attr_detect.attr, &dev_attr_poll.attr, NULL
};
ATTRIBUTE_GROUPS(fake);

static struct platform_driver fake_driver = {
	.probe = fake_probe,
	.driver = {
		.name = "fakegpu",
		.pm = pm_sleep_ptr(&fake_pm_ops),
		.dev_groups = fake_groups,
	},
};

static struct platform_device *fake_pdev;

static int __init fake_init(void)
{
	int ret = platform_driver_register(&fake_driver);

	if (ret)
		return ret;
	fake_pdev = platform_device_register_simple("fakegpu", PLATFORM_DEVID_NONE, NULL, 0);
	if (IS_ERR(fake_pdev))
		platform_driver_unregister(&fake_driver);
	return PTR_ERR_OR_ZERO(fake_pdev);
}

static void __exit fake_exit(void)
{
	platform_device_unregister(fake_pdev);
	platform_driver_unregister(&fake_driver);
}

module_init(fake_init);
module_exit(fake_exit);

MODULE_DESCRIPTION("A test DRM driver for presentstat");
MODULE_LICENSE("GPL");
