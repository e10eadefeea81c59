/* Works round two faults in GTK 4.8's grabs.
 *
 * When a menu or a window drag takes the pointer from a button that is down, GTK ends the press
 * twice: as the pointer leaves, and again as it hears that the grab is broken. The second time it
 * warns of "Broken accounting of active state".
 *
 * When a dialog closes with one of its menus open, the menu keeps its grab, and no other window
 * gets input again. */
#pragma once

void broken_grab_install(void); /* once, after GTK has started; it covers every window */
