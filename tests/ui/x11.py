"""What a window manager or a file manager would say to the program, since the desktop has none."""
import contextlib
from collections import namedtuple
from pathlib import Path

from desktop import wait_for
from Xlib import X, Xatom, display, error
from Xlib.protocol import event

Surface = namedtuple("Surface", "id x y width height kind title")


class X11(contextlib.AbstractContextManager):
    def __init__(self, environment):
        self.display = display.Display(environment["DISPLAY"])
        self.display.set_error_handler(lambda *_: None)  # a window may go at any moment
        self.root = self.display.screen().root
        self.root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self.atom = self.display.get_atom
        self.pings = 0

    def __exit__(self, *_):
        self.display.close()

    def window(self, number):
        return self.display.create_resource_object("window", int(number))

    def surfaces(self):
        """What is on screen, topmost last. A kind is "NORMAL", "DIALOG", "MENU" and so on."""
        found = []
        for window in self.root.query_tree().children:
            with contextlib.suppress(error.XError):
                if window.get_attributes().map_state != X.IsViewable:
                    continue
                box = window.get_geometry()
                kind = window.get_full_property(self.atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM)
                kind = self.display.get_atom_name(kind.value[0]) if kind else ""
                title = window.get_full_text_property(self.atom("_NET_WM_NAME")) or ""
                found.append(Surface(window.id, box.x, box.y, box.width, box.height,
                                     kind.rpartition("_")[2], title))
        return found

    def claim_window_drags(self):
        """Says that a window manager moves and resizes windows; it then declines to. GTK's own
        stand-in for one dies of an X error if a dialog closes in the middle of a drag."""
        check = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        for window in (check, self.root):
            window.change_property(self.atom("_NET_SUPPORTING_WM_CHECK"), Xatom.WINDOW, 32,
                                   [check.id])
        self.root.change_property(self.atom("_NET_SUPPORTED"), Xatom.ATOM, 32,
                                  [self.atom("_NET_WM_MOVERESIZE")])
        self.display.sync()

    def keep_on_screen(self, surface):
        screen = self.display.screen()
        x = max(min(surface.x, screen.width_in_pixels - surface.width), 0)
        y = max(min(surface.y, screen.height_in_pixels - surface.height), 0)
        if (x, y) != (surface.x, surface.y):
            self.window(surface.id).configure(x=x, y=y)
            self.display.sync()

    def focus(self, number):
        self.window(number).configure(stack_mode=X.Above)
        self.window(number).set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        self.display.sync()

    def tell(self, number, kind, *data):
        window = self.window(number)
        window.send_event(event.ClientMessage(window=window, client_type=self.atom(kind),
                                              data=(32, [*data, 0, 0, 0, 0][:5])))
        self.display.flush()

    def ask_to_close(self, number):
        self.tell(number, "WM_PROTOCOLS", self.atom("WM_DELETE_WINDOW"))

    def events(self):
        while self.display.pending_events():
            yield self.display.next_event()

    def ping(self, number):
        """Returns a function that says whether the window's main loop has answered since."""
        self.pings += 1
        sent = [self.atom("_NET_WM_PING"), self.pings]
        self.tell(number, "WM_PROTOCOLS", *sent, int(number))
        return lambda: any(e.type == X.ClientMessage and list(e.data[1][:2]) == sent
                           for e in self.events())

    def drop(self, number, x, y, *paths):
        """Drags files to a point of the screen and lets go, by the XDND protocol."""
        source = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(self.atom("XdndSelection"), X.CurrentTime)
        uris = "".join(Path(path).as_uri() + "\r\n" for path in paths).encode()

        def hears(kind):
            for heard in self.events():
                if heard.type == X.SelectionRequest:
                    self.hand_over(heard, uris)
                elif heard.type == X.ClientMessage and heard.client_type == self.atom(kind):
                    return heard.data[1]
            return None

        def is_welcome():
            self.tell(number, "XdndPosition", source.id, 0, x << 16 | y, X.CurrentTime,
                      self.atom("XdndActionCopy"))
            return wait_for(lambda: hears("XdndStatus"))[1] & 1

        self.tell(number, "XdndEnter", source.id, 5 << 24, self.atom("text/uri-list"))
        wait_for(is_welcome, lambda: "the window would not take the drop")
        self.tell(number, "XdndDrop", source.id)
        wait_for(lambda: hears("XdndFinished"), lambda: "the drop never finished")
        source.destroy()

    def hand_over(self, request, data):
        request.requestor.change_property(request.property, request.target, 8, data)
        request.requestor.send_event(event.SelectionNotify(
            time=request.time, requestor=request.requestor, selection=request.selection,
            target=request.target, property=request.property))
        self.display.flush()
