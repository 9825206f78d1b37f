<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libpresentstat.so.0'>
  <elf-function-symbols>
    <elf-symbol name='presentstat_clock_offset' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_close' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_compare' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_d3d_compare' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_d3d_lateness' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_dispatch' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_get_card_info' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_get_crtc_info' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_get_fd' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_get_sample' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_get_version' version='PRESENTSTAT_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_list_cards' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_now_ns' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_ns_to_qpc' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_open_card' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_open_drm' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_create' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_create_observer' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_create_timer' version='PRESENTSTAT_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_destroy' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_discard' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_get_fd' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_get_pacing' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_get_token' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_list_lengths' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_present' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_schedule_auto' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_schedule_origin' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_set_interval' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_set_rate' version='PRESENTSTAT_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_pacer_wait_origin' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_private_pacer_init' version='PRESENTSTAT_0.2.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_qpc_to_ns' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_acquire' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_create' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_destroy' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_dispatch' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_get_fd' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_get_sample' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_present' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_queue_wait_idle' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_recovery_check' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_refresh_sync' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_add_step' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_begin' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_close' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_find_grabbed' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_find_on_screen' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_finish' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_open' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_send_complete' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_send_start' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_set_acquire_time' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_set_flags' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_slice_sent' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_step' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_reporter_submit' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_sample_to_d3d' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_seek_records' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_set_filter' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_strerror' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_wait_for_present' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='presentstat_wait_for_vblank' version='PRESENTSTAT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../userspace/common/clock.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <function-decl name='presentstat_now_ns' mangled-name='presentstat_now_ns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_now_ns@@PRESENTSTAT_0'>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='presentstat_ns_to_qpc' mangled-name='presentstat_ns_to_qpc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_ns_to_qpc@@PRESENTSTAT_0'>
      <parameter type-id='9da381c4'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='presentstat_qpc_to_ns' mangled-name='presentstat_qpc_to_ns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_qpc_to_ns@@PRESENTSTAT_0'>
      <parameter type-id='9da381c4'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='presentstat_clock_offset' mangled-name='presentstat_clock_offset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_clock_offset@@PRESENTSTAT_0'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/cards.c' language='LANG_C11'>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='f0981eec' size-in-bits='64' id='807869d3'/>
    <function-decl name='presentstat_list_cards' mangled-name='presentstat_list_cards' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_list_cards@@PRESENTSTAT_0'>
      <parameter type-id='807869d3'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/compare.c' language='LANG_C11'>
    <type-decl name='long long int' size-in-bits='64' id='95e97e60'/>
    <class-decl name='presentstat_comparison' size-in-bits='512' is-struct='yes' visibility='default' id='4bc60d5a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='presents' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='refreshes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='net' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='repeated' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dropped' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='padding' type-id='c5bff621' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_d3d_sample' size-in-bits='384' is-struct='yes' visibility='default' id='32ee8efd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='stats' type-id='5439f8ac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='series_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='crtc_id' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_d3dpresentstats' size-in-bits='256' is-struct='yes' visibility='default' id='5439f8ac'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='PresentCount' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='PresentRefreshCount' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='SyncRefreshCount' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='SyncQPCTime' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='SyncGPUTime' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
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
    <class-decl name='presentstat_schedule' size-in-bits='320' is-struct='yes' visibility='default' id='193d8972'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='sync_interval' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ids' type-id='713a56f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='id_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='padding' type-id='c1c22e6c' visibility='default'/>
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
    <typedef-decl name='__s64' type-id='95e97e60' id='49659421'/>
    <typedef-decl name='__u32' type-id='f0981eec' id='3f1a6b60'/>
    <typedef-decl name='__u64' type-id='f0981eed' id='d3130597'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='288' id='338d65fe'>
      <subrange length='9' type-id='f0981eeb' id='12e4273c'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='128' id='c1c22e6c'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='192' id='c5bff621'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <type-decl name='unsigned long long int' size-in-bits='64' id='f0981eed'/>
    <qualified-type-def type-id='32ee8efd' const='yes' id='74d05d68'/>
    <pointer-type-def type-id='74d05d68' size-in-bits='64' id='2602cee6'/>
    <qualified-type-def type-id='2233b581' const='yes' id='42cd176c'/>
    <pointer-type-def type-id='42cd176c' size-in-bits='64' id='6edba332'/>
    <qualified-type-def type-id='193d8972' const='yes' id='067a604b'/>
    <pointer-type-def type-id='067a604b' size-in-bits='64' id='93a5b8b3'/>
    <qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
    <pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
    <pointer-type-def type-id='4bc60d5a' size-in-bits='64' id='ee47be58'/>
    <function-decl name='presentstat_compare' mangled-name='presentstat_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_compare@@PRESENTSTAT_0'>
      <parameter type-id='6edba332'/>
      <parameter type-id='6edba332'/>
      <parameter type-id='93a5b8b3'/>
      <parameter type-id='ee47be58'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_d3d_compare' mangled-name='presentstat_d3d_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_d3d_compare@@PRESENTSTAT_0'>
      <parameter type-id='2602cee6'/>
      <parameter type-id='2602cee6'/>
      <parameter type-id='93a5b8b3'/>
      <parameter type-id='ee47be58'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/d3d.c' language='LANG_C11'>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <pointer-type-def type-id='32ee8efd' size-in-bits='64' id='d8520d9d'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='presentstat_sample_to_d3d' mangled-name='presentstat_sample_to_d3d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_sample_to_d3d@@PRESENTSTAT_0'>
      <parameter type-id='6edba332'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='d8520d9d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='presentstat_d3d_lateness' mangled-name='presentstat_d3d_lateness' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_d3d_lateness@@PRESENTSTAT_0'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='3ff5601b'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/drm.c' language='LANG_C11'>
    <pointer-type-def type-id='3b0f9cb6' size-in-bits='64' id='a22676cc'/>
    <pointer-type-def type-id='a22676cc' size-in-bits='64' id='288d2c12'/>
    <function-decl name='presentstat_open_drm' mangled-name='presentstat_open_drm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_open_drm@@PRESENTSTAT_0'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='288d2c12'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='presentstat' is-struct='yes' visibility='default' is-declaration-only='yes' id='3b0f9cb6'/>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <function-decl name='presentstat_strerror' mangled-name='presentstat_strerror' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_strerror@@PRESENTSTAT_0'>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/handle.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='3f1a6b60' size-in-bits='320' id='d928d484'>
      <subrange length='10' type-id='f0981eeb' id='487da03a'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='3f1a6b60' size-in-bits='96' id='3fa05d14'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='3f1a6b60' size-in-bits='160' id='83a5454e'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='256' id='16dc656a'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <class-decl name='presentstat_card_info' size-in-bits='1024' is-struct='yes' visibility='default' id='1c51e0f6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='features' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='card' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='crtc_count' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ring_records' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='driver' type-id='16dc656a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='version' type-id='16dc656a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='padding' type-id='d928d484' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_crtc_info' size-in-bits='1024' is-struct='yes' visibility='default' id='5c9ae914'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='index' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='crtc_id' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='epoch' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='padding' type-id='83a5454e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='display' type-id='66f2c8bb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_display' size-in-bits='768' is-struct='yes' visibility='default' id='66f2c8bb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rate_num' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rate_den' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='period_ns' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='blank_ns' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='flags' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='clock' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='width' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='height' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='connector_id' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='padding' type-id='3fa05d14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='connector' type-id='16dc656a' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='3b0f9cb6' const='yes' id='539a9075'/>
    <pointer-type-def type-id='539a9075' size-in-bits='64' id='fb51458d'/>
    <qualified-type-def type-id='1c51e0f6' const='yes' id='f0ce1411'/>
    <pointer-type-def type-id='f0ce1411' size-in-bits='64' id='4f69d8e1'/>
    <pointer-type-def type-id='5c9ae914' size-in-bits='64' id='8b1a0942'/>
    <function-decl name='presentstat_open_card' mangled-name='presentstat_open_card' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_open_card@@PRESENTSTAT_0'>
      <parameter type-id='f0981eec'/>
      <parameter type-id='288d2c12'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_close' mangled-name='presentstat_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_close@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='presentstat_get_card_info' mangled-name='presentstat_get_card_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_get_card_info@@PRESENTSTAT_0'>
      <parameter type-id='fb51458d'/>
      <return type-id='4f69d8e1'/>
    </function-decl>
    <function-decl name='presentstat_get_crtc_info' mangled-name='presentstat_get_crtc_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_get_crtc_info@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8b1a0942'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/records.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='128' id='ac1fa8c0'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <enum-decl name='presentstat_whence' id='b12e45e2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRESENTSTAT_SEEK_OLDEST' value='1'/>
      <enumerator name='PRESENTSTAT_SEEK_END' value='2'/>
      <enumerator name='PRESENTSTAT_SEEK_SEQUENCE' value='3'/>
      <enumerator name='PRESENTSTAT_SEEK_TIME' value='4'/>
    </enum-decl>
    <class-decl name='presentstat_present' size-in-bits='1216' is-struct='yes' visibility='default' id='1b751c4a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='b6872f0a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='id' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='refresh' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='submit_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ready_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='programmed_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='display_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='completed_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='period_ns' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='damage_pixels' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='buffer' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='epoch' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='valid' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='flags' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='outcome' type-id='d315442e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='944'>
        <var-decl name='changes' type-id='d315442e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='plane_mask' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='992'>
        <var-decl name='fb_id' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='pid' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1056'>
        <var-decl name='completer_tid' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='comm' type-id='ac1fa8c0' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_record' size-in-bits='192' is-struct='yes' visibility='default' id='b6872f0a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='d315442e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='16'>
        <var-decl name='size' type-id='d315442e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='crtc_id' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sequence' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='time_ns' type-id='49659421' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__u16' type-id='f0981eee' id='d315442e'/>
    <typedef-decl name='presentstat_record_fn' type-id='98ec13a8' id='3a5ee450'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eee'/>
    <qualified-type-def type-id='b6872f0a' const='yes' id='ad24f56b'/>
    <pointer-type-def type-id='ad24f56b' size-in-bits='64' id='d22e1553'/>
    <pointer-type-def type-id='1b751c4a' size-in-bits='64' id='a09a60d8'/>
    <pointer-type-def type-id='c895c66e' size-in-bits='64' id='98ec13a8'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <function-decl name='presentstat_get_fd' mangled-name='presentstat_get_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_get_fd@@PRESENTSTAT_0'>
      <parameter type-id='fb51458d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_dispatch' mangled-name='presentstat_dispatch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_dispatch@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='3a5ee450'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_set_filter' mangled-name='presentstat_set_filter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_set_filter@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_seek_records' mangled-name='presentstat_seek_records' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_seek_records@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b12e45e2'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_wait_for_present' mangled-name='presentstat_wait_for_present' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_wait_for_present@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a09a60d8'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='c895c66e'>
      <parameter type-id='d22e1553'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/sample.c' language='LANG_C11'>
    <pointer-type-def type-id='2233b581' size-in-bits='64' id='a3485de9'/>
    <function-decl name='presentstat_get_sample' mangled-name='presentstat_get_sample' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_get_sample@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a3485de9'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/card/vblank.c' language='LANG_C11'>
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
    <pointer-type-def type-id='4a9c9f0b' size-in-bits='64' id='999f1abb'/>
    <function-decl name='presentstat_refresh_sync' mangled-name='presentstat_refresh_sync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_refresh_sync@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_wait_for_vblank' mangled-name='presentstat_wait_for_vblank' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_wait_for_vblank@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='999f1abb'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/kms/queue.c' language='LANG_C11'>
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
    <typedef-decl name='presentstat_commit_fn' type-id='18e10c26' id='0d780e30'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='256' id='85c64d26'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <qualified-type-def type-id='0dad3d70' const='yes' id='f1e5beef'/>
    <pointer-type-def type-id='f1e5beef' size-in-bits='64' id='91ab501f'/>
    <qualified-type-def type-id='59aec42d' const='yes' id='7440a4ac'/>
    <pointer-type-def type-id='7440a4ac' size-in-bits='64' id='87c2fef2'/>
    <pointer-type-def type-id='990cbf24' size-in-bits='64' id='18e10c26'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='c3a7d6f2' size-in-bits='64' id='5b9ed4d0'/>
    <pointer-type-def type-id='5b9ed4d0' size-in-bits='64' id='3509458e'/>
    <pointer-type-def type-id='ca8efa7a' size-in-bits='64' id='7e2211f8'/>
    <pointer-type-def type-id='7e2211f8' size-in-bits='64' id='61a20d96'/>
    <function-decl name='presentstat_queue_create' mangled-name='presentstat_queue_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_create@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='87c2fef2'/>
      <parameter type-id='61a20d96'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_create_observer' mangled-name='presentstat_pacer_create_observer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_create_observer@@PRESENTSTAT_0'>
      <parameter type-id='a22676cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='3509458e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='presentstat_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='ca8efa7a'/>
    <class-decl name='presentstat_pacer' is-struct='yes' visibility='default' is-declaration-only='yes' id='c3a7d6f2'/>
    <function-type size-in-bits='64' id='990cbf24'>
      <parameter type-id='91ab501f'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/pacing/calls.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <class-decl name='presentstat_pacing' size-in-bits='384' is-struct='yes' visibility='default' id='8d87fc07'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='interval_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='refreshes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='period' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='grid' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pending' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='padding' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_release' size-in-bits='512' is-struct='yes' visibility='default' id='2215f938'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='refresh' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='display_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fb_id' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='outcome' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='padding' type-id='736fb5aa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_token' size-in-bits='640' is-struct='yes' visibility='default' id='408c6d28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='origin_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='begin_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='deadline_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='submit_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='margin_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='display_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='padding' type-id='736fb5aa' visibility='default'/>
      </data-member>
    </class-decl>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='96' id='6f7eb9e8'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='160' id='736fb5aa'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <qualified-type-def type-id='c3a7d6f2' const='yes' id='e6cf6b01'/>
    <pointer-type-def type-id='e6cf6b01' size-in-bits='64' id='8385b4b1'/>
    <qualified-type-def type-id='ca8efa7a' const='yes' id='52e8ce69'/>
    <pointer-type-def type-id='52e8ce69' size-in-bits='64' id='c77cb379'/>
    <qualified-type-def type-id='54c87b8a' const='yes' id='97caa837'/>
    <pointer-type-def type-id='97caa837' size-in-bits='64' id='1106a5a7'/>
    <pointer-type-def type-id='8d87fc07' size-in-bits='64' id='3318e7cf'/>
    <pointer-type-def type-id='2215f938' size-in-bits='64' id='6ad80eae'/>
    <pointer-type-def type-id='408c6d28' size-in-bits='64' id='518b31be'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <function-decl name='presentstat_private_pacer_init' mangled-name='presentstat_private_pacer_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_private_pacer_init@@PRESENTSTAT_0.2.0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='1106a5a7'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='presentstat_pacer_destroy' mangled-name='presentstat_pacer_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_destroy@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='presentstat_pacer_set_interval' mangled-name='presentstat_pacer_set_interval' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_set_interval@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_set_rate' mangled-name='presentstat_pacer_set_rate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_set_rate@@PRESENTSTAT_0.2.0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_list_lengths' mangled-name='presentstat_pacer_list_lengths' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_list_lengths@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_schedule_origin' mangled-name='presentstat_pacer_schedule_origin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_schedule_origin@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_schedule_auto' mangled-name='presentstat_pacer_schedule_auto' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_schedule_auto@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_get_pacing' mangled-name='presentstat_pacer_get_pacing' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_get_pacing@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='3318e7cf'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_wait_origin' mangled-name='presentstat_pacer_wait_origin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_wait_origin@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='518b31be'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_present' mangled-name='presentstat_pacer_present' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_present@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='91ab501f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_discard' mangled-name='presentstat_pacer_discard' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_discard@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_get_token' mangled-name='presentstat_pacer_get_token' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_get_token@@PRESENTSTAT_0'>
      <parameter type-id='5b9ed4d0'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='518b31be'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_get_fd' mangled-name='presentstat_pacer_get_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_get_fd@@PRESENTSTAT_0'>
      <parameter type-id='8385b4b1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_pacer_create' mangled-name='presentstat_pacer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_create@@PRESENTSTAT_0'>
      <parameter type-id='7e2211f8'/>
      <parameter type-id='3509458e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_queue_destroy' mangled-name='presentstat_queue_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_destroy@@PRESENTSTAT_0'>
      <parameter type-id='7e2211f8'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='presentstat_queue_present' mangled-name='presentstat_queue_present' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_present@@PRESENTSTAT_0'>
      <parameter type-id='7e2211f8'/>
      <parameter type-id='91ab501f'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_queue_acquire' mangled-name='presentstat_queue_acquire' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_acquire@@PRESENTSTAT_0'>
      <parameter type-id='7e2211f8'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6ad80eae'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_queue_wait_idle' mangled-name='presentstat_queue_wait_idle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_wait_idle@@PRESENTSTAT_0'>
      <parameter type-id='7e2211f8'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_queue_get_sample' mangled-name='presentstat_queue_get_sample' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_get_sample@@PRESENTSTAT_0'>
      <parameter type-id='7e2211f8'/>
      <parameter type-id='a3485de9'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_queue_get_fd' mangled-name='presentstat_queue_get_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_get_fd@@PRESENTSTAT_0'>
      <parameter type-id='c77cb379'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_queue_dispatch' mangled-name='presentstat_queue_dispatch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_queue_dispatch@@PRESENTSTAT_0'>
      <parameter type-id='7e2211f8'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='ps_pacer_calls' is-struct='yes' visibility='default' is-declaration-only='yes' id='54c87b8a'/>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/pacing/recovery.c' language='LANG_C11'>
    <enum-decl name='presentstat_advice' id='0d404eae'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRESENTSTAT_ADVICE_NONE' value='0'/>
      <enumerator name='PRESENTSTAT_ADVICE_CATCH_UP' value='1'/>
      <enumerator name='PRESENTSTAT_ADVICE_RESTART' value='2'/>
    </enum-decl>
    <class-decl name='presentstat_recovery' size-in-bits='256' is-struct='yes' visibility='default' id='eb73c9f0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='queue_length' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='sync_interval' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='holdoff' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='frames' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='padding' type-id='c1c22e6c' visibility='default'/>
      </data-member>
    </class-decl>
    <pointer-type-def type-id='eb73c9f0' size-in-bits='64' id='b19c2506'/>
    <function-decl name='presentstat_recovery_check' mangled-name='presentstat_recovery_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_recovery_check@@PRESENTSTAT_0'>
      <parameter type-id='b19c2506'/>
      <parameter type-id='6edba332'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='0d404eae'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/reporter/find.c' language='LANG_C11'>
    <typedef-decl name='presentstat_read_fb_fn' type-id='e1a03679' id='7447ab54'/>
    <pointer-type-def type-id='5234e005' size-in-bits='64' id='e1a03679'/>
    <pointer-type-def type-id='ba71a8a6' size-in-bits='64' id='298563cc'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <function-decl name='presentstat_reporter_find_grabbed' mangled-name='presentstat_reporter_find_grabbed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_find_grabbed@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_find_on_screen' mangled-name='presentstat_reporter_find_on_screen' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_find_on_screen@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='7447ab54'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='presentstat_reporter' is-struct='yes' visibility='default' is-declaration-only='yes' id='ba71a8a6'/>
    <function-type size-in-bits='64' id='5234e005'>
      <parameter type-id='90421557'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/reporter/reporter.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='3f1a6b60' size-in-bits='64' id='839e8989'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='3f1a6b60' size-in-bits='128' id='3fa29bab'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <enum-decl name='presentstat_frame_status' id='59748ea6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRESENTSTAT_FRAME_COMPLETED' value='1'/>
      <enumerator name='PRESENTSTAT_FRAME_DROPPED' value='2'/>
      <enumerator name='PRESENTSTAT_FRAME_ERROR' value='3'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='34a570a9' size-in-bits='6144' id='f640e876'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <class-decl name='presentstat_frame_report' size-in-bits='6912' is-struct='yes' visibility='default' id='85a6cb53'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='crtc_id' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='d3130597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='status' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='re_encode' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='slice' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='slices' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='step_count' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='acquire_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='send_start_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='send_stop_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='send_complete_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='pixels' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='bytes' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='padding' type-id='3fa29bab' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='steps' type-id='f640e876' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='presentstat_step' size-in-bits='192' is-struct='yes' visibility='default' id='34a570a9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='padding' type-id='3f1a6b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='time_ns' type-id='49659421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='839e8989' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='85a6cb53' const='yes' id='710d780a'/>
    <pointer-type-def type-id='710d780a' size-in-bits='64' id='18341a60'/>
    <qualified-type-def type-id='34a570a9' const='yes' id='bff9984c'/>
    <pointer-type-def type-id='bff9984c' size-in-bits='64' id='9beae892'/>
    <pointer-type-def type-id='298563cc' size-in-bits='64' id='42fc4312'/>
    <function-decl name='presentstat_reporter_open' mangled-name='presentstat_reporter_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_open@@PRESENTSTAT_0'>
      <parameter type-id='f0981eec'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='42fc4312'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_close' mangled-name='presentstat_reporter_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_close@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='presentstat_reporter_begin' mangled-name='presentstat_reporter_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_begin@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_set_acquire_time' mangled-name='presentstat_reporter_set_acquire_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_set_acquire_time@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_set_flags' mangled-name='presentstat_reporter_set_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_set_flags@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_step' mangled-name='presentstat_reporter_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_step@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_add_step' mangled-name='presentstat_reporter_add_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_add_step@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='9beae892'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_send_start' mangled-name='presentstat_reporter_send_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_send_start@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_slice_sent' mangled-name='presentstat_reporter_slice_sent' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_slice_sent@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_send_complete' mangled-name='presentstat_reporter_send_complete' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_send_complete@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_finish' mangled-name='presentstat_reporter_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_finish@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='59748ea6'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='presentstat_reporter_submit' mangled-name='presentstat_reporter_submit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_reporter_submit@@PRESENTSTAT_0'>
      <parameter type-id='298563cc'/>
      <parameter type-id='18341a60'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/timer.c' language='LANG_C11'>
    <function-decl name='presentstat_pacer_create_timer' mangled-name='presentstat_pacer_create_timer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_pacer_create_timer@@PRESENTSTAT_0.2.0'>
      <parameter type-id='3509458e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../userspace/lib/version.c' language='LANG_C11'>
    <function-decl name='presentstat_get_version' mangled-name='presentstat_get_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='presentstat_get_version@@PRESENTSTAT_0.2.0'>
      <return type-id='8f92235e'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
