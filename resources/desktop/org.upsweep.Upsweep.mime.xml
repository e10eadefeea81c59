<?xml version="1.0" encoding="UTF-8"?>
<!-- The kinds of file that "Open with" offers Upsweep for. Both stay text to other programs. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
  <mime-type type="application/x-upsweep">
    <comment>Upsweep setup</comment>
    <sub-class-of type="text/plain"/>
    <icon name="org.upsweep.Upsweep"/>
    <glob pattern="*.upsweep"/>
  </mime-type>
</mime-info>
