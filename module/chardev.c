// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/idr.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "chardev.h"
#include "query.h"
#include "reader.h"
#include "report.h"

#define PS_MAX_NODES 256

static_assert(sizeof(struct presentstat_card_info) == 128);
static_assert(sizeof(struct presentstat_crtc_info) == 128);
static_assert(sizeof(struct presentstat_stats) == 120);
static_assert(sizeof(struct presentstat_lost) == 40);
static_assert(sizeof(struct presentstat_present) == 152);
static_assert(sizeof(struct presentstat_present_record) == 192);
static_assert(sizeof(struct presentstat_probed_record) == 552);
static_assert(sizeof(struct presentstat_epoch) == 128);
static_assert(sizeof(struct presentstat_wait_present) == 184);
static_assert(sizeof(struct presentstat_wait_vblank) == 56);
static_assert(sizeof(struct presentstat_filter) == 16);
static_assert(sizeof(struct presentstat_seek) == 24);
static_assert(sizeof(struct presentstat_find_frame) == 40);
static_assert(PRESENTSTAT_REPORT_SIZE(1) == 120);
static_assert(sizeof(struct presentstat_probed_record) <= PRESENTSTAT_RECORD_MAX_SIZE);
static_assert(sizeof(struct presentstat_report_record) <= PRESENTSTAT_RECORD_MAX_SIZE);

static struct class ps_class = { .name = KBUILD_MODNAME };
static DEFINE_IDA(ps_minors);
static dev_t ps_first_devt;

static int ps_open(struct inode *inode, struct file *file)
{
	struct ps_card *card = container_of(inode->i_cdev, struct ps_card, cdev);
	struct ps_reader *reader;

	if (READ_ONCE(card->gone))
		return -ENODEV;

	/* A card that has only just appeared should not be listed as undescribed. */
	flush_work(&card->snapshot.work);
	/* The cdev holds the card for as long as the file is open. */
	reader = ps_reader_create(card, file);
	if (IS_ERR(reader))
		return PTR_ERR(reader);
	file->private_data = reader;
	return stream_open(inode, file);
}

static int ps_release(struct inode *inode, struct file *file)
{
	ps_report_resign(file->private_data);
	ps_reader_destroy(file->private_data);
	return 0;
}

static ssize_t ps_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	return ps_reader_read(file->private_data, buffer, size, file->f_flags & O_NONBLOCK);
}

static __poll_t ps_poll(struct file *file, struct poll_table_struct *table)
{
	return ps_reader_poll(file->private_data, table);
}

/* With the opener's rights, which the caller may have dropped since. */
static int ps_reopen(const struct ps_grant *grant, void __user *argument)
{
	struct file *file = grant->file, *copy;
	const struct cred *own;
	int fd;

	if (argument)
		return -EINVAL;
	if (!(file->f_mode & FMODE_READ))
		return -EBADF;

	fd = get_unused_fd_flags(O_CLOEXEC);
	if (fd < 0)
		return fd;

	own = override_creds(file->f_cred);
	copy = dentry_open(&file->f_path, O_RDONLY | O_NONBLOCK, file->f_cred);
	revert_creds(own);
	if (IS_ERR(copy)) {
		put_unused_fd(fd);
		return PTR_ERR(copy);
	}
	fd_install(fd, copy);
	return fd;
}

/*
 * Sizes are constants in each use, which keeps the copies short. Access is checked
 * again after the handler: a caller can stall in the first copy until it has lost it.
 */
#define PS_CALL(handler, type, command, reader, user) ({				\
	struct type __arg;								\
	long __ret = -EFAULT;								\
											\
	if (!(_IOC_DIR(command) & _IOC_WRITE) || !copy_from_user(&__arg, user, sizeof(__arg))) \
		__ret = handler(reader, &__arg);					\
	if (ps_reader_is_denied(reader))						\
		__ret = -EACCES;							\
	if (!__ret && (_IOC_DIR(command) & _IOC_READ) &&				\
	    copy_to_user(user, &__arg, sizeof(__arg)))					\
		__ret = -EFAULT;							\
	__ret;										\
})

static noinline long ps_other_ioctl(struct ps_reader *reader, unsigned int command,
				    void __user *user)
{
	switch (command) {
	case PRESENTSTAT_IOCTL_GET_CARD:
		return PS_CALL(ps_get_card, presentstat_card_info, command, reader, user);
	case PRESENTSTAT_IOCTL_GET_CRTC:
		return PS_CALL(ps_get_crtc, presentstat_crtc_info, command, reader, user);
	case PRESENTSTAT_IOCTL_WAIT_PRESENT:
		return PS_CALL(ps_wait_present, presentstat_wait_present, command, reader, user);
	case PRESENTSTAT_IOCTL_WAIT_VBLANK:
		return PS_CALL(ps_wait_vblank, presentstat_wait_vblank, command, reader, user);
	case PRESENTSTAT_IOCTL_SET_FILTER:
		return PS_CALL(ps_reader_set_filter, presentstat_filter, command, reader, user);
	case PRESENTSTAT_IOCTL_SEEK:
		return PS_CALL(ps_reader_seek, presentstat_seek, command, reader, user);
	case PRESENTSTAT_IOCTL_FIND_FRAME:
		return PS_CALL(ps_find_frame, presentstat_find_frame, command, reader, user);
	case PRESENTSTAT_IOCTL_REOPEN:
		return ps_reopen(&reader->grant, user);
	default:
		return -ENOTTY;
	}
}

static long ps_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct ps_reader *reader = file->private_data;
	void __user *user = (void __user *)argument;

	if (READ_ONCE(reader->card->gone))
		return -ENODEV;
	if (ps_reader_is_denied(reader))
		return -EACCES;
	/* Called every frame, so it does not pay for clearing the others' stack. */
	if (command == PRESENTSTAT_IOCTL_GET_STATS)
		return PS_CALL(ps_get_stats, presentstat_stats, command, reader, user);
	if (command == PRESENTSTAT_IOCTL_REPORT_FRAME)
		return file->f_mode & FMODE_WRITE ? ps_report_frame(reader, user) : -EBADF;
	return ps_other_ioctl(reader, command, user);
}

static const struct file_operations ps_fops = {
	.owner = THIS_MODULE,
	.open = ps_open,
	.release = ps_release,
	.read = ps_read,
	.poll = ps_poll,
	.unlocked_ioctl = ps_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

/* As a child of the card, the node takes its seat with it. devtmpfs makes it 0600 root. */
int ps_node_add(struct ps_card *card, struct device *parent)
{
	int minor = ida_alloc_max(&ps_minors, PS_MAX_NODES - 1, GFP_KERNEL), ret;

	if (minor < 0)
		return minor;

	card->node.class = &ps_class;
	card->node.parent = parent;
	card->node.devt = ps_first_devt + minor;
	cdev_init(&card->cdev, &ps_fops);
	card->cdev.owner = THIS_MODULE;
	ret = dev_set_name(&card->node, KBUILD_MODNAME "!card%u", card->info.card) ?:
	      cdev_device_add(&card->cdev, &card->node);
	if (ret)
		ida_free(&ps_minors, minor);
	return ret;
}

void ps_node_remove(struct ps_card *card)
{
	cdev_device_del(&card->cdev, &card->node);
	ida_free(&ps_minors, MINOR(card->node.devt));
}

int ps_chardev_init(void)
{
	int ret = alloc_chrdev_region(&ps_first_devt, 0, PS_MAX_NODES, KBUILD_MODNAME);

	if (ret)
		return ret;
	ret = class_register(&ps_class);
	if (ret)
		unregister_chrdev_region(ps_first_devt, PS_MAX_NODES);
	return ret;
}

void ps_chardev_exit(void)
{
	class_unregister(&ps_class);
	unregister_chrdev_region(ps_first_devt, PS_MAX_NODES);
	ida_destroy(&ps_minors);
}
