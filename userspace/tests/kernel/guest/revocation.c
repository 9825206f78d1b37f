// SPDX-License-Identifier: MIT
/* A file works for as long as its opener could open the node again. */
#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <presentstat.h>

#include "support/sleeper.h"
#include "support/user.h"

#define ACL_NAME "system.posix_acl_access"
#define DIRECTORY "/dev/presentstat"
#define COPY DIRECTORY "/copy"
#define ELSEWHERE "/dev/elsewhere"
#define MOVED ELSEWHERE "/copy"

static int try_query(const struct node *node)
{
	struct presentstat_card_info card;

	return node_ioctl(node, PRESENTSTAT_IOCTL_GET_CARD, &card);
}

/* @result is what a query on rig->other must give as soon as the mode has changed. */
static void set_mode(struct rig *rig, mode_t mode, int result)
{
	assert_ok(chmod(node_path(rig->kms.card), mode));
	assert_int_equal(try_query(&rig->other), result);
}

/* As logind gives a seat's devices to the user whose session is active. */
static int give_node_to(const struct rig *rig, uid_t user)
{
	const struct {
		struct posix_acl_xattr_header header;
		struct posix_acl_xattr_entry entries[5];
	} acl = {
		{ POSIX_ACL_XATTR_VERSION },
		{ { ACL_USER_OBJ, ACL_READ | ACL_WRITE, ACL_UNDEFINED_ID },
		  { ACL_USER, ACL_READ | ACL_WRITE, user },
		  { ACL_GROUP_OBJ, 0, ACL_UNDEFINED_ID },
		  { ACL_MASK, ACL_READ | ACL_WRITE, ACL_UNDEFINED_ID },
		  { ACL_OTHER, 0, ACL_UNDEFINED_ID } },
	};

	return setxattr(node_path(rig->kms.card), ACL_NAME, &acl, sizeof(acl), 0) ? -errno : 0;
}

static void assert_learns_nothing(struct rig *rig, const struct presentstat_present *frame)
{
	struct presentstat_stats stats = { .crtc_id = rig->kms.crtc_id };
	struct presentstat_wait_vblank vblank = { .crtc_id = stats.crtc_id, .epoch = frame->epoch };
	struct presentstat_find_frame find = {
		.crtc_id = stats.crtc_id,
		.by = PRESENTSTAT_FIND_BY_FB,
		.fb_id = frame->fb_id,
	};
	char buffer[PRESENTSTAT_RECORD_MAX_SIZE];
	const struct node *node = &rig->other;

	assert_int_equal(node_poll(node, 0), POLLERR);
	assert_int_equal(read(node->fd, buffer, sizeof(buffer)), -1);
	assert_int_equal(errno, EACCES);
	assert_refused(node_ioctl(node, PRESENTSTAT_IOCTL_GET_STATS, &stats), EACCES);
	assert_refused(node_try_wait(node, stats.crtc_id, frame->id, 0, NULL), EACCES);
	assert_refused(node_ioctl(node, PRESENTSTAT_IOCTL_WAIT_VBLANK, &vblank), EACCES);
	assert_refused(node_ioctl(node, PRESENTSTAT_IOCTL_FIND_FRAME, &find), EACCES);
	assert_refused(node_ioctl(node, PRESENTSTAT_IOCTL_REOPEN, NULL), EACCES);
}

static void next_users_first_frame_is_not_learnt(void **state)
{
	struct rig *rig = *state;
	struct presentstat_present frame;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	if (give_node_to(rig, BOB) == -EOPNOTSUPP) {
		print_message("# this kernel's /dev has no ACLs\n");
		skip();
	}
	frame = flip_as(rig, BOB);
	assert_int_equal(node_next_present(&rig->other).id, frame.id);
	assert_ok(give_node_to(rig, ALICE));
	frame = flip_as(rig, ALICE);
	assert_learns_nothing(rig, &frame);
}

/* An X server that runs as root shows each user's session in turn. */
static void nor_is_it_if_root_submits_for_both(void **state)
{
	struct rig *rig = *state;
	struct presentstat_present frame;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	flip_as(rig, ROOT);
	assert_ok(chmod(node_path(rig->kms.card), 0600));
	frame = flip_as(rig, ROOT);
	assert_learns_nothing(rig, &frame);
}

struct stalled_query {
	const struct node *node;
	struct presentstat_stats *page;
	int result;
};

static void *query_into(void *argument)
{
	struct stalled_query *query = argument;

	query->result = node_ioctl(query->node, PRESENTSTAT_IOCTL_GET_STATS, query->page);
	return NULL;
}

/* The call begins while the file has access, and then waits for its argument's page. */
static void call_that_stalled_learns_nothing(void **state)
{
	int faults = syscall(SYS_userfaultfd, O_CLOEXEC), size = getpagesize();
	struct presentstat_stats *argument;
	static struct stalled_query query;
	struct rig *rig = *state;
	struct uffd_msg message;
	pthread_t thread;

	if (faults < 0) {
		print_message("# this kernel has no userfaultfd\n");
		skip();
	}
	user_open(rig, &rig->other, BOB, O_RDONLY);
	query.node = &rig->other;
	query.page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	assert_ok(ioctl(faults, UFFDIO_API, &(struct uffdio_api){ .api = UFFD_API }));
	assert_ok(ioctl(faults, UFFDIO_REGISTER,
			&(struct uffdio_register){ .range = { (uintptr_t)query.page, size },
						   .mode = UFFDIO_REGISTER_MODE_MISSING }));
	assert_ok(pthread_create(&thread, NULL, query_into, &query));
	assert_int_equal(read(faults, &message, sizeof(message)), sizeof(message));

	assert_ok(chmod(node_path(rig->kms.card), 0600));
	flip_as(rig, ALICE);
	argument = calloc(1, size);
	argument->crtc_id = rig->kms.crtc_id;
	assert_ok(ioctl(faults, UFFDIO_COPY,
			&(struct uffdio_copy){ .dst = (uintptr_t)query.page,
					       .src = (uintptr_t)argument,
					       .len = size }));
	pthread_join(thread, NULL);
	assert_refused(query.result, EACCES);
	assert_int_equal(query.page->present_ns, 0);
	free(argument);
	munmap(query.page, size);
	close(faults);
}

static void closed_directory_stops_the_file(void **state)
{
	static const char *const directories[] = { DIRECTORY, "/dev" };
	struct rig *rig = *state;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	for (size_t i = 0; i < ARRAY_SIZE(directories); i++) {
		assert_ok(chmod(directories[i], 0700));
		assert_refused(try_query(&rig->other), EACCES);
		assert_ok(chmod(directories[i], 0755));
		assert_ok(try_query(&rig->other));
	}
}

static void file_follows_a_node_that_is_moved_or_removed(void **state)
{
	struct rig *rig = *state;
	struct stat node;

	assert_ok(stat(node_path(rig->kms.card), &node));
	assert_ok(mknod(COPY, S_IFCHR, node.st_rdev));
	assert_ok(chmod(COPY, 0666));
	assert_ok(mkdir(ELSEWHERE, 0700));
	become(BOB);
	rig->other.fd = open(COPY, O_RDONLY | O_CLOEXEC);
	become(ROOT);
	assert_ok(try_query(&rig->other));

	assert_ok(rename(COPY, MOVED));
	assert_refused(try_query(&rig->other), EACCES);
	assert_ok(chmod(ELSEWHERE, 0755));
	assert_ok(try_query(&rig->other));
	assert_ok(unlink(MOVED));
	assert_refused(try_query(&rig->other), EACCES);
}

/* Access mode 3 takes both permissions, and gives a file that can only make ioctls. */
static void file_for_ioctls_alone_stops_too(void **state)
{
	struct rig *rig = *state;

	user_open(rig, &rig->other, BOB, O_ACCMODE);
	set_mode(rig, 0600, -EACCES);
}

static void calls_that_sleep_are_ended(void **state)
{
	static struct sleeper reader, poller, present, vblank;
	struct rig *rig = *state;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	sleeper_read(&reader, &rig->other);
	sleeper_poll(&poller, &rig->other);
	sleeper_wait_present(&present, &rig->other, rig->kms.crtc_id, rig->first_id);
	sleeper_wait_vblank(&vblank, &rig->other, rig->kms.crtc_id, UINT64_MAX);
	assert_ok(chmod(node_path(rig->kms.card), 0600));
	flip_as(rig, ALICE);
	assert_refused(sleeper_result(&reader), EACCES);
	assert_int_equal(sleeper_result(&poller), POLLERR);
	assert_refused(sleeper_result(&present), EACCES);
	assert_refused(sleeper_result(&vblank), EACCES);
}

/* As after a switch to another user's session and back. */
static void access_returns_without_the_time_between(void **state)
{
	struct rig *rig = *state;
	struct presentstat_lost lost;
	uint64_t id;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	set_mode(rig, 0600, -EACCES);
	flip_as(rig, ALICE);
	set_mode(rig, 0644, 0);
	id = flip_as(rig, ALICE).id;
	lost = node_next_lost(&rig->other);
	assert_int_equal(lost.reason, PRESENTSTAT_LOST_WITHHELD);
	assert_int_equal(lost.count, 1);
	assert_int_equal(node_next_present(&rig->other).id, id);
}

static void stopped_file_is_not_woken_by_frames(void **state)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int epoll = epoll_create1(EPOLL_CLOEXEC);
	struct rig *rig = *state;

	user_open(rig, &rig->other, BOB, O_RDONLY);
	assert_ok(epoll_ctl(epoll, EPOLL_CTL_ADD, rig->other.fd, &event));
	set_mode(rig, 0600, -EACCES);
	assert_int_equal(epoll_wait(epoll, &event, 1, 20000), 1);
	flip_as(rig, ALICE);
	assert_int_equal(epoll_wait(epoll, &event, 1, 100), 0);
	close(epoll);
}

static void writer_needs_its_write_permission(void **state)
{
	struct rig *rig = *state;

	user_open(rig, &rig->other, BOB, O_RDWR);
	set_mode(rig, 0644, -EACCES);
}

static void root_that_dropped_its_rights_makes_a_queue(void **state)
{
	struct rig *rig = *state;
	struct presentstat_queue_config config = { .crtc_id = rig->kms.crtc_id, .length = 2 };
	struct presentstat_queue *queue;
	struct presentstat *handle;

	assert_ok(presentstat_open_drm(rig->kms.fd, &handle));
	assert_ok(chmod(node_path(rig->kms.card), 0600));
	become(BOB);
	assert_int_equal(rig_flip(rig).id, rig->first_id);
	assert_ok(presentstat_queue_create(handle, &config, &queue));
	presentstat_queue_destroy(queue);
	presentstat_close(handle);
}

static int restore_dev_and_stop(void **state)
{
	struct rig *rig = *state;

	become(ROOT);
	removexattr(node_path(rig->kms.card), ACL_NAME);
	remove(COPY);
	remove(MOVED);
	remove(ELSEWHERE);
	assert_ok(chmod("/dev", 0755));
	assert_ok(chmod(DIRECTORY, 0755));
	return restore_access_and_stop(state);
}

#define DEV_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, restore_dev_and_stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEV_TEST(next_users_first_frame_is_not_learnt),
		DEV_TEST(nor_is_it_if_root_submits_for_both),
		DEV_TEST(call_that_stalled_learns_nothing),
		DEV_TEST(closed_directory_stops_the_file),
		DEV_TEST(file_follows_a_node_that_is_moved_or_removed),
		DEV_TEST(file_for_ioctls_alone_stops_too),
		DEV_TEST(calls_that_sleep_are_ended),
		DEV_TEST(access_returns_without_the_time_between),
		DEV_TEST(stopped_file_is_not_woken_by_frames),
		DEV_TEST(writer_needs_its_write_permission),
		DEV_TEST(root_that_dropped_its_rights_makes_a_queue),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
