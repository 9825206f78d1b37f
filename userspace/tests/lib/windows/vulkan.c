// SPDX-License-Identifier: MIT
/* The library beside Vulkan's own event queue and commits, on Mesa's software driver. */
#define VK_USE_PLATFORM_WAYLAND_KHR
#include <vulkan/vulkan.h>

#include "windows/desk.h"

#define FRAMES 60
#define FILM_FRAME_NS (GUEST_SECOND * 1001 / 24000)
#define SIZE 32
#define INFO(type, name, ...) \
	(&(const type){ .sType = VK_STRUCTURE_TYPE_##name##_INFO, __VA_ARGS__ })
#define INFO_KHR(type, name, ...) \
	(&(const type){ .sType = VK_STRUCTURE_TYPE_##name##_INFO_KHR, __VA_ARGS__ })

struct vulkan {
	VkInstance instance;
	VkSurfaceKHR surface;
	VkDevice device;
	VkQueue queue;
	VkSwapchainKHR swapchain;
	VkFence acquired;
};

static void open_device(struct vulkan *vulkan)
{
	const char *const of_instance[] = { VK_KHR_SURFACE_EXTENSION_NAME,
					    VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME };
	const char *const of_device = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
	VkPhysicalDevice physical;

	assert_ok(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE,
					.enabledExtensionCount = 2,
					.ppEnabledExtensionNames = of_instance),
				   NULL, &vulkan->instance));
	assert_true(vkEnumeratePhysicalDevices(vulkan->instance, &(uint32_t){ 1 }, &physical) >= 0);
	assert_ok(vkCreateDevice(
		physical,
		INFO(VkDeviceCreateInfo, DEVICE_CREATE, .queueCreateInfoCount = 1,
		     .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE,
					       .queueCount = 1, .pQueuePriorities = &(float){ 1 }),
		     .enabledExtensionCount = 1, .ppEnabledExtensionNames = &of_device),
		NULL, &vulkan->device));
	vkGetDeviceQueue(vulkan->device, 0, 0, &vulkan->queue);
	assert_ok(vkCreateFence(vulkan->device, INFO(VkFenceCreateInfo, FENCE_CREATE), NULL,
				&vulkan->acquired));
}

static struct vulkan start(struct desk *desk, VkPresentModeKHR mode)
{
	struct vulkan vulkan;

	open_device(&vulkan);
	assert_ok(vkCreateWaylandSurfaceKHR(
		vulkan.instance,
		INFO_KHR(VkWaylandSurfaceCreateInfoKHR, WAYLAND_SURFACE_CREATE,
			 .display = desk->window.display, .surface = desk->window.surface),
		NULL, &vulkan.surface));
	assert_ok(vkCreateSwapchainKHR(
		vulkan.device,
		INFO_KHR(VkSwapchainCreateInfoKHR, SWAPCHAIN_CREATE, .surface = vulkan.surface,
			 .minImageCount = 4, .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
			 .imageExtent = { SIZE, SIZE }, .imageArrayLayers = 1,
			 .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
			 .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
			 .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, .presentMode = mode),
		NULL, &vulkan.swapchain));
	desk_start_neighbour(desk);
	return vulkan;
}

static void stop(const struct vulkan *vulkan)
{
	vkDestroySwapchainKHR(vulkan->device, vulkan->swapchain, NULL);
	vkDestroyFence(vulkan->device, vulkan->acquired, NULL);
	vkDestroyDevice(vulkan->device, NULL);
	vkDestroySurfaceKHR(vulkan->instance, vulkan->surface, NULL);
	vkDestroyInstance(vulkan->instance, NULL);
}

/* It draws nothing, which this driver allows. */
static uint32_t acquire(const struct vulkan *vulkan)
{
	uint32_t image;

	assert_ok(vkAcquireNextImageKHR(vulkan->device, vulkan->swapchain, UINT64_MAX,
					VK_NULL_HANDLE, vulkan->acquired, &image));
	assert_ok(vkWaitForFences(vulkan->device, 1, &vulkan->acquired, VK_TRUE, UINT64_MAX));
	assert_ok(vkResetFences(vulkan->device, 1, &vulkan->acquired));
	return image;
}

static void swap(struct desk *desk, const struct vulkan *vulkan, uint32_t image, uint64_t id)
{
	desk_ask(desk, id);
	assert_ok(vkQueuePresentKHR(vulkan->queue,
				    INFO_KHR(VkPresentInfoKHR, PRESENT, .swapchainCount = 1,
					     .pSwapchains = &vulkan->swapchain,
					     .pImageIndices = &image)));
}

static void present_image(struct desk *desk, const struct vulkan *vulkan, uint64_t id)
{
	uint32_t image = acquire(vulkan);

	assert_ok(presentstat_window_present(desk->statistics, id));
	swap(desk, vulkan, image, id);
}

static void expect_the_modules_frames(struct desk *desk, unsigned int refreshes)
{
	struct presentstat_window_frame frame;

	for (uint64_t id = FRAMES / 2; id <= FRAMES; id++) {
		assert_ok(
			presentstat_window_wait_for_present(desk->statistics, id, FOREVER, &frame));
		assert_int_equal(frame.display_ns, desk_record(desk, id).display_ns);
		assert_int_equal(frame.refresh, desk_record(desk, id - 1).refresh + refreshes);
	}
}

static void a_fifo_swapchain_has_its_statistics(void **state)
{
	struct vulkan vulkan = start(*state, VK_PRESENT_MODE_FIFO_KHR);

	for (uint64_t id = 1; id <= FRAMES; id++)
		present_image(*state, &vulkan, id);
	expect_the_modules_frames(*state, 1);
	stop(&vulkan);
}

static void a_mailbox_swapchain_is_paced(void **state)
{
	struct desk *desk = *state;
	struct vulkan vulkan = start(desk, VK_PRESENT_MODE_MAILBOX_KHR);
	struct presentstat_token token;

	assert_ok(presentstat_pacer_create_window(desk->statistics, &desk->pacer));
	assert_true(presentstat_pacer_set_interval(desk->pacer, 33333, 1, 0) >= 0);
	assert_ok(presentstat_pacer_schedule_origin(desk->pacer, 0));
	for (uint64_t id = 1; id <= FRAMES; id++) {
		assert_ok(presentstat_pacer_wait_origin(desk->pacer, FOREVER, &token));
		present_image(desk, &vulkan, id);
	}
	expect_the_modules_frames(desk, 2);
	stop(&vulkan);
}

static void timed_frames_meet_their_refresh_with_fifo(void **state)
{
	struct desk *desk = *state;
	struct vulkan vulkan = start(desk, VK_PRESENT_MODE_FIFO_KHR);
	struct presentstat_window_timing timing;
	int64_t start_ns;

	for (uint64_t id = 1; id <= FRAMES; id++)
		present_image(desk, &vulkan, id);
	desk_record(desk, FRAMES);
	start_ns = guest_now_ns() + GUEST_SECOND / 10;
	assert_ok(presentstat_window_set_flags(desk->statistics, PRESENTSTAT_WINDOW_NO_HOLD));
	for (int64_t i = 1; i <= FRAMES; i++) {
		int64_t time_ns = start_ns + i * FILM_FRAME_NS;
		uint32_t image = acquire(&vulkan);

		assert_ok(presentstat_window_time_frame(desk->statistics, time_ns, &timing));
		guest_sleep_until(timing.commit_ns);
		assert_ok(presentstat_window_present_at(desk->statistics, FRAMES + i, time_ns));
		swap(desk, &vulkan, image, FRAMES + i);
	}
	for (int64_t i = FRAMES / 3; i <= FRAMES; i++)
		assert_near(desk_record(desk, FRAMES + i).display_ns, start_ns + i * FILM_FRAME_NS,
			    desk_period_ns(desk) / 2 + 2000);
	stop(&vulkan);
}

int main(void)
{
	const struct CMUnitTest tests[] = { DESK_TEST(a_fifo_swapchain_has_its_statistics),
					    DESK_TEST(a_mailbox_swapchain_is_paced),
					    DESK_TEST(timed_frames_meet_their_refresh_with_fifo) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
