picture_runs = declare_dependency(
  link_with: static_library('picture-runs', 'runs.c', dependencies: [story_dep, worker_dep]),
  dependencies: [advice_dep, draw_dep, predict_dep],
)

foreach name : ['story', 'layout', 'drawing', 'gallery', 'overview', 'roomy']
  c_tests += {
    'picture/' + name: executable('test-' + name, 'test-@0@.c'.format(name), dependencies: picture_runs),
  }
endforeach
python_tests += {'picture/render': files('test_render.py')}

benchmark(
  'frame', executable('bench-frame', 'bench-frame.c', dependencies: picture_runs),
  env: {'UPSWEEP_WORKER': meson.project_build_root() / 'upsweep-worker'},
  depends: programs,
)
