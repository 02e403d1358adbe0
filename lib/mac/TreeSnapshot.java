package lib.mac;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import lib.core.Failure;

/**
 * One look at an app's Accessibility tree, for one thread. Every read is a round trip to the app,
 * so an element is read only when it is needed, and once. Closing it ends the life of its elements.
 */
public final class TreeSnapshot implements AutoCloseable {
  private static final int STALE = -25202;
  private static final int NO_REPLY = -25204;
  private static final int NO_GRANT = -25211;

  /** The errors that mean no more than that an element lacks an attribute. */
  private static final Set<Integer> ABSENT = Set.of(-25205, -25212);

  private static final int ERROR_VALUE = 5;
  private static final int MAX_ELEMENTS = 20_000;
  private static final List<String> ATTRIBUTES =
      Arrays.stream(Element.Attribute.values()).map(attribute -> attribute.key).toList();

  final Frameworks frameworks;
  final NativeRefs refs;
  private final MacOs mac;
  private final Pointer attributes;
  private final Element application;
  private int reads;
  private boolean stale;
  private boolean silent;

  public TreeSnapshot(MacOs mac, int pid) {
    this.mac = mac;
    frameworks = mac.frameworks();
    refs = new NativeRefs(frameworks);
    attributes = refs.array(ATTRIBUTES);
    application =
        new Element(
            this, refs.created(frameworks.services.AXUIElementCreateApplication(pid)), null);
  }

  public Element application() {
    return application;
  }

  /**
   * The app's windows. {@code AXWindows} leaves out those on another Space, which the other two
   * attributes still give. With the screen locked or no window open, the app lists itself instead.
   */
  public List<Element> windows() {
    List<Element> windows = new ArrayList<>();
    Pointer names = refs.array(List.of("AXWindows", "AXMainWindow", "AXFocusedWindow"));
    for (Pointer slot : read(application.ref, names)) {
      List<Pointer> listed = refs.items(slot);
      for (Element window : application.adopt(listed.isEmpty() ? List.of(slot) : listed)) {
        if (!window.isCycle() && windows.stream().noneMatch(window::isSameAs)) {
          windows.add(window);
        }
      }
    }
    return windows;
  }

  /** Whether every read so far was answered. If not, what the look lacks may still be on screen. */
  public boolean isWhole() {
    return !stale && !silent;
  }

  /** Whether the app failed to reply in time. */
  public boolean isSilent() {
    return silent;
  }

  /** Every attribute in one round trip. A slot that failed holds a null or an error object. */
  List<Pointer> read(Pointer element) {
    return read(element, attributes);
  }

  private List<Pointer> read(Pointer element, Pointer names) {
    // Each further read of a hung app would wait out the whole time limit again.
    if (silent) {
      return List.of();
    }
    if (++reads > MAX_ELEMENTS) {
      throw Failure.failed(
          "The app's window has over " + MAX_ELEMENTS + " elements.",
          "Open a shorter thread in the app, and try again.");
    }
    List<Pointer> slots = fetch(element, names);
    // The call succeeds even if a slot holds an error. An element may fail for some attribute every
    // time, so a second error spoils the look only if it means a redraw or a busy app.
    if (!errors(slots).isEmpty()) {
      slots = fetch(element, names);
      errors(slots).forEach(this::note);
    }
    return slots;
  }

  private List<Pointer> fetch(Pointer element, Pointer names) {
    NativeRefs.CopyResult values =
        refs.copy(out ->
            frameworks.services.AXUIElementCopyMultipleAttributeValues(element, names, 0, out));
    note(values.error());
    return refs.items(values.value());
  }

  private List<Integer> errors(List<Pointer> slots) {
    List<Integer> errors = new ArrayList<>();
    int[] error = new int[1];
    for (Pointer slot : slots) {
      if (frameworks.core.CFGetTypeID(slot) == frameworks.valueType
          && frameworks.services.AXValueGetValue(slot, ERROR_VALUE, error) != 0
          && !ABSENT.contains(error[0])) {
        errors.add(error[0]);
      }
    }
    return errors;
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
