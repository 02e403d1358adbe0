package lib.mac;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The login session and key events. */
interface CoreGraphics extends Library {
  /** Null outside a graphical login, as over SSH. */
  @Nullable Pointer CGSessionCopyCurrentDictionary();

  @Nullable Pointer CGEventCreateKeyboardEvent(@Nullable Pointer source, short key, byte down);

  void CGEventSetFlags(Pointer event, long flags);

  void CGEventPostToPid(int pid, Pointer event);
}
