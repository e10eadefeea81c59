<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/upsweep/device">
    <file>runtime-gpu.bc</file>
  </gresource>
</gresources>
