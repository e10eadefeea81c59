/* Works round a fault in GTK 4.8. When a menu or a window drag takes the pointer from a button that
 * is down, GTK ends the press twice: as the pointer leaves, and again as it hears that the grab is
 * broken. The second time it warns of "Broken accounting of active state". */
#pragma once

void broken_grab_install(void); /* once, after GTK has started; it covers every window */
