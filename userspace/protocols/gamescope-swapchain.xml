<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: MIT -->
<!-- What gamescope's Vulkan layer sends with every game, for the tests' scripted compositor. -->
<protocol name="gamescope_swapchain">
  <interface name="gamescope_swapchain_factory_v2" version="1">
    <request name="destroy" type="destructor"/>
    <request name="create_swapchain">
      <arg name="surface" type="object" interface="wl_surface"/>
      <arg name="id" type="new_id" interface="gamescope_swapchain"/>
    </request>
  </interface>
  <interface name="gamescope_swapchain" version="1">
    <request name="destroy" type="destructor"/>
    <request name="override_window_content">
      <arg name="server" type="uint"/>
      <arg name="window" type="uint"/>
    </request>
    <request name="swapchain_feedback">
      <arg name="images" type="uint"/>
      <arg name="format" type="uint"/>
      <arg name="colorspace" type="uint"/>
      <arg name="alpha" type="uint"/>
      <arg name="transform" type="uint"/>
      <arg name="clipped" type="uint"/>
      <arg name="engine" type="string"/>
    </request>
    <request name="set_present_mode">
      <arg name="mode" type="uint"/>
    </request>
  </interface>
</protocol>
