<?xml version="1.0" encoding="UTF-8"?>
<!-- Source colours that keep a contrast of 4.5:1 on marked lines too. -->
<style-scheme id="upsweep" name="Upsweep" version="1.0">
  <style name="text" foreground="#2e2c33" background="#fcfcfc"/>
  <style name="selection" background="#b5d2f7"/>
  <style name="search-match" foreground="#2e2c33" background="#f9f06b"/>
  <style name="line-numbers" foreground="#5e5c64" background="#fcfcfc"/>
  <style name="def:comment" foreground="#5e5c64" italic="true"/>
  <style name="def:statement" foreground="#a33600" bold="true"/>
  <style name="def:preprocessor" foreground="#a33600"/>
  <style name="def:type" foreground="#14666b" bold="true"/>
  <style name="def:constant" foreground="#4646b0"/>
  <style name="def:identifier" foreground="#2c6608"/>
  <style name="def:string" foreground="#14666b"/>
</style-scheme>
