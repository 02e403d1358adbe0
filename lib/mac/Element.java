package lib.mac;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A part of an app's interface as one {@link TreeSnapshot} saw it. What it lacks reads as empty.
 */
public final class Element {
  /** Deeper than any real window. */
  public static final int MAX_DEPTH = 64;

  /** What is read from each element. */
  public enum Attribute {
    ROLE("AXRole"),
    SUBROLE("AXSubrole"),
    TITLE("AXTitle"),
    DESCRIPTION("AXDescription"),
    VALUE("AXValue"),
    PLACEHOLDER("AXPlaceholderValue"),
    IDENTIFIER("AXIdentifier"),
    URL("AXURL"),
    ENABLED("AXEnabled"),
    CHILDREN("AXChildren");

    final String key;

    Attribute(String key) {
      this.key = key;
    }
  }

  final Pointer ref;
  private final TreeSnapshot snapshot;
  private final @Nullable Element parent;
  private final int depth;
  private final Map<Attribute, String> texts = new EnumMap<>(Attribute.class);
  private @Nullable List<Pointer> slots;
  private @Nullable List<Element> children;

  Element(TreeSnapshot snapshot, Pointer ref, @Nullable Element parent) {
    this.snapshot = snapshot;
    this.ref = ref;
    this.parent = parent;
    this.depth = parent == null ? 0 : parent.depth + 1;
  }

  public String get(Attribute attribute) {
    return texts.computeIfAbsent(attribute, _ -> snapshot.refs.text(slot(attribute)));
  }

  /** Whether this is its role or its subrole: apps differ over which of them names a popover. */
  public boolean is(String role) {
    return get(Attribute.ROLE).equals(role) || get(Attribute.SUBROLE).equals(role);
  }

  public String value() {
    return get(Attribute.VALUE);
  }

  /** What a control is called. */
  public String label() {
    String description = get(Attribute.DESCRIPTION);
    return description.isEmpty() ? get(Attribute.TITLE) : description;
  }

  public @Nullable Element parent() {
    return parent;
  }

  /** None at the depth limit, or where the tree loops. */
  public List<Element> children() {
    if (children == null) {
      List<Pointer> list = snapshot.refs.items(slot(Attribute.CHILDREN));
      children = list.isEmpty() || depth >= MAX_DEPTH || isCycle() ? List.of() : adopt(list);
    }
    return children;
  }

  /** Whether it is one of its own ancestors. */
  public boolean isCycle() {
    snapshot.refs.requireOpen();
    for (Element above = parent; above != null; above = above.parent) {
      if (isSameAs(above)) {
        return true;
      }
    }
    return false;
  }

  /** Equal elements come at different addresses. */
  boolean isSameAs(Element other) {
    return snapshot.frameworks.core.CFEqual(ref, other.ref) != 0;
  }

  /** Whether the other element of the same snapshot is this one or lies inside it. */
  @SuppressWarnings("ReferenceEquality") // A snapshot has one object for each place in its tree.
  public boolean holds(@Nullable Element other) {
    return other != null && (other == this || holds(other.parent));
  }

  /** The first match in reading order, reading no further than that. */
  public Optional<Element> first(Predicate<Element> wanted) {
    return find(wanted, false);
  }

  /** The first match when each element's children are taken from the end. */
  public Optional<Element> last(Predicate<Element> wanted) {
    return find(wanted, true);
  }

  private Optional<Element> find(Predicate<Element> wanted, boolean backwards) {
    if (wanted.test(this)) {
      return Optional.of(this);
    }
    for (Element child : backwards ? children().reversed() : children()) {
      Optional<Element> found = child.find(wanted, backwards);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** This element and all below it in reading order, less the skipped branches. */
  public List<Element> flatten(Predicate<Element> skipped) {
    List<Element> all = new ArrayList<>();
    addTo(all, skipped);
    return all;
  }

  private void addTo(List<Element> all, Predicate<Element> skipped) {
    if (!skipped.test(this)) {
      all.add(this);
      children().forEach(child -> child.addTo(all, skipped));
    }
  }

  public List<String> actions() {
    NativeRefs refs = snapshot.refs;
    Pointer names =
        refs.copy(out -> snapshot.frameworks.services.AXUIElementCopyActionNames(ref, out)).value();
    return refs.items(names).stream().map(refs::text).toList();
  }

  /** The error code proves neither success nor failure, so the caller must check the window. */
  public void perform(String action) {
    snapshot.frameworks.services.AXUIElementPerformAction(ref, snapshot.refs.string(action));
  }

  public void press() {
    perform("AXPress");
  }

  /** Sets the value. The app may ignore that, so the caller must read it back. */
  public void write(String text) {
    snapshot.frameworks.services.AXUIElementSetAttributeValue(
        ref, snapshot.refs.string(Attribute.VALUE.key), snapshot.refs.string(text));
  }

  List<Element> adopt(List<Pointer> items) {
    Frameworks frameworks = snapshot.frameworks;
    return items.stream()
        .filter(item -> frameworks.core.CFGetTypeID(item) == frameworks.elementType)
        .map(item -> new Element(snapshot, item, this))
        .toList();
  }

  @SuppressWarnings("EnumOrdinal") // The slots come in the order in which the enum asked for them.
  private @Nullable Pointer slot(Attribute attribute) {
    snapshot.refs.requireOpen();
    if (slots == null) {
      slots = snapshot.read(ref);
    }
    return attribute.ordinal() < slots.size() ? slots.get(attribute.ordinal()) : null;
  }
}
