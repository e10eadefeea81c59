<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.upsweep.Upsweep</id>
  <name>Upsweep</name>
  <summary>Step through a CUDA scan, and see its faults</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Upsweep shows a CUDA scan as it runs. Set an array size and a launch, step through the real
      kernel, and watch the up-sweep and down-sweep tree fill in. It needs no GPU.
    </p>
    <ul>
      <li>Finds bad indices, races, uninitialised reads, divergent barriers and wrong results</li>
      <li>Shows which thread touched which index, and says why</li>
      <li>Offers only fixes that it has tried</li>
      <li>Has guided lessons, and saves slides and worksheets</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.upsweep.Upsweep.desktop</launchable>
  <provides>
    <binary>upsweep</binary>
    <mediatype>text/x-cuda</mediatype>
    <mediatype>application/x-upsweep</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
