<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/upsweep">
    <file>gpu-models.ini</file>
  </gresource>
</gresources>
