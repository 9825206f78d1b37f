// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "chardev.h"
#include "device.h"
#include "hooks.h"
#include "review.h"
#include "version.h"

/* Hooks come first and go last, so a commit that opens on a card is seen to its end. */
static int __init ps_init(void)
{
	int ret;

	ret = ps_review_init();
	if (ret)
		return ret;
	ret = ps_chardev_init();
	if (ret)
		goto err_review;
	ret = ps_hooks_init();
	if (ret)
		goto err_chardev;
	ret = ps_devices_init();
	if (ret)
		goto err_hooks;
	return 0;

err_hooks:
	ps_hooks_exit();
err_chardev:
	ps_chardev_exit();
err_review:
	ps_review_exit();
	return ret;
}

static void __exit ps_exit(void)
{
	ps_devices_exit();
	ps_hooks_exit();
	ps_chardev_exit();
	ps_review_exit();
}

module_init(ps_init);
module_exit(ps_exit);

MODULE_DESCRIPTION("Present statistics for DRM displays");
MODULE_VERSION(PS_VERSION);
MODULE_LICENSE("GPL");
