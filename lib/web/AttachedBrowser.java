package lib.web;

import com.google.gson.JsonObject;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import java.util.ArrayList;
import java.util.List;
import lib.core.Failure;

/** The browser that the user runs themselves. Only the tabs that we open are ours to touch. */
final class AttachedBrowser implements BrowserLink {
  private final BrowserContext context;
  private final List<Page> ours = new ArrayList<>();

  AttachedBrowser(Playwright playwright, String address) {
    try {
      context =
          playwright
              .chromium()
              .connectOverCDP(address, new BrowserType.ConnectOverCDPOptions().setNoDefaults(true))
              .contexts()
              .getFirst();
    } catch (PlaywrightException e) {
      throw Failure.setup(
              "No browser answers at PPLX_BROWSER_CDP: " + PlaywrightErrors.reason(e),
              "Start Chrome with --remote-debugging-port and its own --user-data-dir, or unset it.")
          .causedBy(e);
    }
  }

  @Override
  public BrowserContext context() {
    return context;
  }

  @Override
  public Page newPage() {
    Page page = context.newPage();
    ours.add(page);
    // A tab in the background drops key presses. Playwright does this itself in our own browser.
    JsonObject on = new JsonObject();
    on.addProperty("enabled", true);
    context.newCDPSession(page).send("Emulation.setFocusEmulationEnabled", on);
    return page;
  }

  @Override
  public boolean isVisible() {
    return true;
  }

  @Override
  public void close() {
    ours.forEach(Page::close);
  }
}
