package lib.mac;

import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.List;
import lib.core.Failure;

/**
 * One look at an app's Accessibility tree, for one thread. Every read is a round trip to the app,
 * so an element is read only when it is needed, and once. Closing it ends the life of its elements.
 */
public final class Snapshot implements AutoCloseable {
  private static final int STALE = -25202;
  private static final int NO_REPLY = -25204;
  private static final int NO_GRANT = -25211;
  private static final int MAX_ELEMENTS = 20_000;
  private static final List<String> ATTRIBUTES =
      Arrays.stream(Element.Attribute.values()).map(attribute -> attribute.key).toList();

  final Frameworks frameworks;
  final Refs refs;
  private final MacOs mac;
  private final Pointer attributes;
  private final Element application;
  private int reads;
  private boolean stale;
  private boolean silent;

  public Snapshot(MacOs mac, int pid) {
    this.mac = mac;
    frameworks = mac.frameworks();
    refs = new Refs(frameworks);
    attributes = refs.array(ATTRIBUTES);
    application =
        new Element(
            this, refs.created(frameworks.services.AXUIElementCreateApplication(pid)), null);
  }

  public Element application() {
    return application;
  }

  /** Real windows only: with the screen locked or none open, the app lists itself instead. */
  public List<Element> windows() {
    Pointer name = refs.string("AXWindows");
    Refs.Copied windows =
        refs.copy(
            out -> frameworks.services.AXUIElementCopyAttributeValue(application.ref, name, out));
    note(windows.error());
    return application.adopt(windows.value()).stream().filter(w -> !w.isCycle()).toList();
  }

  /** Whether every read so far was answered. What a torn look lacks may still be on screen. */
  public boolean isWhole() {
    return !stale && !silent;
  }

  /** Whether the app failed to reply in time. */
  public boolean isSilent() {
    return silent;
  }

  /** Every attribute in one round trip. A slot that failed holds a null or an error object. */
  List<Pointer> read(Pointer element) {
    // Each further read of a hung app would wait out the whole time limit again.
    if (silent) {
      return List.of();
    }
    if (++reads > MAX_ELEMENTS) {
      throw Failure.failed(
          "The app's window has over " + MAX_ELEMENTS + " elements.",
          "Open a shorter thread in the app, and try again.");
    }
    Refs.Copied values =
        refs.copy(out ->
            frameworks.services.AXUIElementCopyMultipleAttributeValues(
                element, attributes, 0, out));
    note(values.error());
    return refs.items(values.value());
  }

  private void note(int error) {
    if (error == NO_GRANT) {
      throw mac.noGrant();
    }
    stale |= error == STALE;
    silent |= error == NO_REPLY;
  }

  @Override
  public void close() {
    refs.close();
  }
}
