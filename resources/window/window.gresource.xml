<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/upsweep/Upsweep">
    <file>about.ui</file>
    <file>bar-field.ui</file>
    <file>case-bar.ui</file>
    <file>error-page.ui</file>
    <file>findings-pane.ui</file>
    <file>icons/scalable/apps/org.upsweep.Upsweep.svg</file>
    <file>icons/scalable/status/upsweep-fault.svg</file>
    <file>icons/scalable/status/upsweep-warning.svg</file>
    <file>launch-bar.ui</file>
    <file>block-chooser.ui</file>
    <file>offers.ui</file>
    <file>real-run.ui</file>
    <file>shortcuts.ui</file>
    <file>size-panel.ui</file>
    <file>style.css</file>
    <file>styles/upsweep-dark.xml</file>
    <file>styles/upsweep.xml</file>
    <file>thread-bar.ui</file>
    <file>timeline.ui</file>
    <file>transport.ui</file>
    <file>window.ui</file>
  </gresource>
</gresources>
