<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libpresentstat-wayland.so.0'>
  <elf-function-symbols>
    <elf-symbol name='presentstat_pacer_create_window' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_create_window' version='PRESENTSTAT_WAYLAND_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_create' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_destroy' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_get_sample' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_present' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_present_at' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_set_flags' version='PRESENTSTAT_WAYLAND_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_set_tearing' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_time_frame' version='PRESENTSTAT_WAYLAND_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_time_token' version='PRESENTSTAT_WAYLAND_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_wait_for_present' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_window_wait_for_vblank' version='PRESENTSTAT_WAYLAND_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../userspace/lib/wayland/connection.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <pointer-type-def type-id='5af68793' size-in-bits='64' id='c8a47163'/>
    <pointer-type-def type-id='c8a47163' size-in-bits='64' id='23de55eb'/>
    <pointer-type-def type-id='f08d9d8b' size-in-bits='64' id='e58a8a1b'/>
    <pointer-type-def type-id='93b9cb16' size-in-bits='64' id='41903aac'/>
    <class-decl name='wl_display' is-struct='yes' visibility='default' is-declaration-only='yes' id='f08d9d8b'/>
    <class-decl name='wl_surface' is-struct='yes' visibility='default' is-declaration-only='yes' id='93b9cb16'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='presentstat_window_create' mangled-name='presentstat_window_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_create@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='e58a8a1b'/>
      <parameter type-id='41903aac'/>
      <parameter type-id='23de55eb'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_window_destroy' mangled-name='presentstat_window_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_destroy@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='presentstat_window_set_flags' mangled-name='presentstat_window_set_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_set_flags@@PRESENTSTAT_WAYLAND_0.2.0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_window_set_tearing' mangled-name='presentstat_window_set_tearing' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_set_tearing@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='presentstat_window' is-struct='yes' visibility='default' is-declaration-only='yes' id='5af68793'/>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/wayland/pacer.c' language='LANG_C11'>
    <pointer-type-def type-id='c3a7d6f2' size-in-bits='64' id='5b9ed4d0'/>
    <pointer-type-def type-id='5b9ed4d0' size-in-bits='64' id='3509458e'/>
    <class-decl name='presentstat_pacer' is-struct='yes' visibility='default' is-declaration-only='yes' id='c3a7d6f2'/>
    <function-decl name='presentstat_pacer_create_window' mangled-name='presentstat_pacer_create_window' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_create_window@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='3509458e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/wayland/present.c' language='LANG_C11'>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='presentstat_window_timing' size-in-bits='256' is-struct='yes' visibility='default' id='919cb01e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='commit_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='target_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='padding' type-id='c1c22e6c' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='128' id='c1c22e6c'>
      <subrange length='2' type-id='f0981eec' id='52efc4ef'/>
    </array-type-def>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <pointer-type-def type-id='919cb01e' size-in-bits='64' id='bfc4c724'/>
    <function-decl name='presentstat_window_present' mangled-name='presentstat_window_present' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_present@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_window_present_at' mangled-name='presentstat_window_present_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_present_at@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_window_time_frame' mangled-name='presentstat_window_time_frame' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_time_frame@@PRESENTSTAT_WAYLAND_0.2.0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='bfc4c724'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_window_time_token' mangled-name='presentstat_window_time_token' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_time_token@@PRESENTSTAT_WAYLAND_0.2.0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='bfc4c724'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/wayland/queue.c' language='LANG_C11'>
    <class-decl name='presentstat_frame' size-in-bits='384' is-struct='yes' visibility='default' id='0dad3d70'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fb_id' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='in_fence_fd' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sync_interval' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='time_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='padding' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_queue_config' size-in-bits='512' is-struct='yes' visibility='default' id='59aec42d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='crtc_id' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='plane_id' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='commit' type-id='0d780e30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='padding' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='presentstat_commit_fn' type-id='18e10c26' id='0d780e30'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='256' id='85c64d26'>
      <subrange length='4' type-id='f0981eec' id='16fe7105'/>
    </array-type-def>
    <qualified-type-def type-id='0dad3d70' const='yes' id='f1e5beef'/>
    <pointer-type-def type-id='f1e5beef' size-in-bits='64' id='91ab501f'/>
    <qualified-type-def type-id='59aec42d' const='yes' id='7440a4ac'/>
    <pointer-type-def type-id='7440a4ac' size-in-bits='64' id='87c2fef2'/>
    <pointer-type-def type-id='990cbf24' size-in-bits='64' id='18e10c26'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='ca8efa7a' size-in-bits='64' id='7e2211f8'/>
    <pointer-type-def type-id='7e2211f8' size-in-bits='64' id='61a20d96'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='presentstat_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='ca8efa7a'/>
    <function-decl name='presentstat_queue_create_window' mangled-name='presentstat_queue_create_window' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_create_window@@PRESENTSTAT_WAYLAND_0.2.0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='87c2fef2'/>
      <parameter type-id='61a20d96'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='990cbf24'>
      <parameter type-id='91ab501f'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/wayland/statistics.c' language='LANG_C11'>
    <type-decl name='long long int' size-in-bits='64' id='95e97e60'/>
    <class-decl name='presentstat_sample' size-in-bits='1344' is-struct='yes' visibility='default' id='2233b581'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='stats' type-id='5cc4baf6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='series_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1056'>
        <var-decl name='padding' type-id='338d65fe' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_stats' size-in-bits='960' is-struct='yes' visibility='default' id='5cc4baf6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='crtc_id' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='padding' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='epoch' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='valid' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flags' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='clock' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='sync' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='open_commits' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='present_id' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='present_refresh' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='present_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='sync_refresh' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='sync_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='now_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='submitted_id' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='oldest_open_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='period_ns' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='frames_shown' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='cursor_moves' type-id='d3130597' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_vblank' size-in-bits='320' is-struct='yes' visibility='default' id='4a9c9f0b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='refresh' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='time_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='epoch' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='padding' type-id='c1c22e6c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_window_frame' size-in-bits='512' is-struct='yes' visibility='default' id='4eb3b681'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='refresh' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='present_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='display_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='outcome' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='padding' type-id='c5bff621' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__s64' type-id='95e97e60' id='49659421'/>
    <typedef-decl name='__u32' type-id='f0981eeb' id='3f1a6b60'/>
    <typedef-decl name='__u64' type-id='f0981eed' id='d3130597'/>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='288' id='338d65fe'>
      <subrange length='9' type-id='f0981eec' id='12e4273c'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='192' id='c5bff621'>
      <subrange length='3' type-id='f0981eec' id='56f209d2'/>
    </array-type-def>
    <type-decl name='unsigned long long int' size-in-bits='64' id='f0981eed'/>
    <pointer-type-def type-id='2233b581' size-in-bits='64' id='a3485de9'/>
    <pointer-type-def type-id='4a9c9f0b' size-in-bits='64' id='999f1abb'/>
    <pointer-type-def type-id='4eb3b681' size-in-bits='64' id='269f20d9'/>
    <function-decl name='presentstat_window_get_sample' mangled-name='presentstat_window_get_sample' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_get_sample@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='a3485de9'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_window_wait_for_present' mangled-name='presentstat_window_wait_for_present' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_wait_for_present@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='269f20d9'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_window_wait_for_vblank' mangled-name='presentstat_window_wait_for_vblank' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_window_wait_for_vblank@@PRESENTSTAT_WAYLAND_0'>
      <parameter type-id='c8a47163'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='999f1abb'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
