package lib.mac;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import org.jspecify.annotations.Nullable;

/** Accessibility and the pasteboard. An {@code int} result is an error code, and 0 is success. */
interface ApplicationServices extends Library {
  byte AXIsProcessTrusted();

  long AXUIElementGetTypeID();

  long AXValueGetTypeID();

  /** False if the value is not of that type. */
  byte AXValueGetValue(Pointer value, int type, int[] out);

  @Nullable Pointer AXUIElementCreateApplication(int pid);

  @Nullable Pointer AXUIElementCreateSystemWide();

  int AXUIElementSetMessagingTimeout(Pointer element, float seconds);

  int AXUIElementCopyMultipleAttributeValues(
      Pointer element, Pointer names, int options, PointerByReference values);

  int AXUIElementCopyActionNames(Pointer element, PointerByReference names);

  int AXUIElementSetAttributeValue(Pointer element, Pointer name, Pointer value);

  int AXUIElementPerformAction(Pointer element, Pointer action);

  int PasteboardCreate(Pointer name, PointerByReference pasteboard);

  int PasteboardClear(Pointer pasteboard);

  /** Returns flags, not an error code. */
  int PasteboardSynchronize(Pointer pasteboard);

  int PasteboardGetItemCount(Pointer pasteboard, long[] count);

  int PasteboardGetItemIdentifier(Pointer pasteboard, long indexFromOne, PointerByReference item);

  int PasteboardCopyItemFlavors(
      Pointer pasteboard, @Nullable Pointer item, PointerByReference types);

  int PasteboardGetItemFlavorFlags(
      Pointer pasteboard, @Nullable Pointer item, Pointer type, int[] flags);

  int PasteboardCopyItemFlavorData(
      Pointer pasteboard, @Nullable Pointer item, Pointer type, PointerByReference data);

  int PasteboardPutItemFlavor(
      Pointer pasteboard, Pointer item, Pointer type, Pointer data, int flags);
}
