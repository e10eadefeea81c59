<?xml version="1.0" encoding="UTF-8"?>
<!-- Source colours that keep a contrast of 4.5:1 on marked lines too. -->
<style-scheme id="upsweep-dark" name="Upsweep Dark" version="1.0">
  <style name="text" foreground="#e6e5e3" background="#222222"/>
  <style name="selection" background="#2b4a73"/>
  <style name="search-match" foreground="#ffffff" background="#6b5900"/>
  <style name="line-numbers" foreground="#b4b3af" background="#222222"/>
  <style name="def:comment" foreground="#b4b3af" italic="true"/>
  <style name="def:statement" foreground="#ffa96b" bold="true"/>
  <style name="def:preprocessor" foreground="#ffa96b"/>
  <style name="def:type" foreground="#6fd4c6" bold="true"/>
  <style name="def:constant" foreground="#b9b8ff"/>
  <style name="def:identifier" foreground="#a5dd7c"/>
  <style name="def:string" foreground="#6fd4c6"/>
</style-scheme>
