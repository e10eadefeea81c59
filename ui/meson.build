# The window. ui/draw has no GTK, and is built before the command line, which shares it.
gtk = dependency('gtk4', version: '>= 4.8', required: get_option('gui'), include_type: 'system')
adwaita = dependency(
  'libadwaita-1', version: '>= 1.2', required: get_option('gui'), include_type: 'system',
)
sourceview = dependency('gtksourceview-5', required: get_option('gui'), include_type: 'system')

if not (gtk.found() and adwaita.found() and sourceview.found())
  subdir_done()
endif

window_resources = gnome.compile_resources(
  'window-resources', '../resources/window/window.gresource.xml',
  source_dir: '../resources/window', c_name: 'window',
)

window_dependencies = [gtk, adwaita, sourceview, advice_dep, document_dep, draw_dep, lesson_dep]
window_dep = declare_dependency(
  link_with: static_library(
    'window',
    'actions.c', 'broken-grab.c', 'cell-keys.c', 'chooser.c', 'export-actions.c', 'file-actions.c',
    'keys.c', 'program-actions.c', 'study-actions.c', 'timings.c', 'window-main.c', 'window.c',
    'editor/editor.c', 'editor/guess-form.c', 'editor/input-form.c', 'editor/pasting.c',
    'editor/saving.c', 'editor/search-bar.c', 'editor/watching.c',
    'model/model.c', 'model/setup-form.c', 'model/steps.c', 'model/view.c',
    'run/background.c', 'run/lane.c', 'run/runner.c', 'run/small-run.c', 'run/sweeper.c',
    'teach/lesson-guide.c', 'teach/panel.c', 'teach/predict-guide.c', 'teach/present.c',
    'teach/question-view.c', 'teach/teach.c',
    'widgets/bar-field.c', 'widgets/block-chooser.c', 'widgets/block-map.c', 'widgets/busy-sign.c',
    'widgets/case-bar.c', 'widgets/cost-dialog.c', 'widgets/entry-chooser.c',
    'widgets/error-page.c', 'widgets/findings-pane.c', 'widgets/fitted-frame.c',
    'widgets/gallery.c', 'widgets/launch-bar.c', 'widgets/offers.c', 'widgets/real-run.c',
    'widgets/scrubber.c', 'widgets/size-map.c', 'widgets/size-panel.c', 'widgets/small-offer.c',
    'widgets/source-pane.c', 'widgets/source-scheme.c', 'widgets/style.c', 'widgets/text-frame.c',
    'widgets/thread-bar.c', 'widgets/timeline.c', 'widgets/transport.c', 'widgets/tree-pointer.c',
    'widgets/tree-view.c', 'widgets/wrap-box.c',
    window_resources,
    dependencies: window_dependencies,
  ),
  include_directories: include_directories('.'),
  dependencies: window_dependencies,
)
