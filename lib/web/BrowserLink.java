package lib.web;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * How this process has a browser: it holds its own, is a guest in another pplx's, or is attached to
 * the user's. Whatever touches Playwright is for the {@link BrowserThread} alone.
 */
sealed interface BrowserLink extends AutoCloseable
    permits HeldBrowser, GuestBrowser, AttachedBrowser {
  BrowserContext context();

  default Browser browser() {
    return Objects.requireNonNull(context().browser());
  }

  Page newPage();

  /** Whether a person can see its tabs. */
  boolean isVisible();

  /** Gives files to the page's input. */
  default void attach(Page page, List<Path> files) {
    page.locator(Site.FILE_INPUT).first().setInputFiles(files.toArray(Path[]::new));
  }

  /** Is called between steps, many times a second, with whether this process has work. */
  default void tend(boolean busy) {}

  /** Whether other processes have work in it, so that it is not idle. */
  default boolean hasBusyGuests() {
    return false;
  }

  /** Whether another process waits for it to close. */
  default boolean isWanted() {
    return false;
  }

  /** Whether the process that ran it has ended, so that it is about to. */
  default boolean isOrphaned() {
    return false;
  }

  /** Comes before the driver is closed, which ends a browser that it has started. */
  @Override
  void close();
}
