package lib.web;

import static lib.web.LockFile.Region.BUSY_GUESTS;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.WaitForSelectorState;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Tabs of our own in the browser that another pplx holds. The holder closes them when we end. */
final class GuestBrowser implements BrowserLink {
  /** A guest's tab opens at an address that names its owner, so no kill can leave one unmarked. */
  private static final String FIRST_ADDRESS = "about:blank#pplx-";

  private static final Pattern OWNER = Pattern.compile(FIRST_ADDRESS + "(\\d{1,10})-\\d+");

  private final BrowserContext context;
  private final Invitation invitation;
  private final LockFile locks;
  private final long id;
  private LockFile.@Nullable Held busyMark;
  private int tabsOpened;

  GuestBrowser(BrowserContext context, Invitation invitation, LockFile locks, long id) {
    this.context = context;
    this.invitation = invitation;
    this.locks = locks;
    this.id = id;
  }

  /** The workspace of the guest that has just opened this tab, if a guest has. */
  static OptionalLong owner(Page page) {
    Matcher marked = OWNER.matcher(page.url());
    return marked.matches()
        ? OptionalLong.of(Long.parseLong(marked.group(1)))
        : OptionalLong.empty();
  }

  @Override
  public BrowserContext context() {
    return context;
  }

  @Override
  public Page newPage() {
    String address = FIRST_ADDRESS + id + "-" + ++tabsOpened;
    CDPSession browser = browser().newBrowserCDPSession();
    Page page =
        context.waitForPage(
            new BrowserContext.WaitForPageOptions().setPredicate(p -> p.url().equals(address)),
            () -> browser.send("Target.createTarget", parameter("url", address)));
    browser.detach();
    return page;
  }

  @Override
  public boolean isVisible() {
    return invitation.options().contains(Chrome.VISIBLE);
  }

  /** Names the files to the browser. Playwright would copy their bytes through the socket. */
  @Override
  public void attach(Page page, List<Path> files) {
    page.locator(Site.FILE_INPUT)
        .first()
        .waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.ATTACHED));
    CDPSession tab = context.newCDPSession(page);
    String input = "document.querySelector(" + Json.write(Site.FILE_INPUT) + ")";
    JsonObject found = tab.send("Runtime.evaluate", parameter("expression", input));
    JsonArray paths = new JsonArray();
    files.forEach(file -> paths.add(file.toString()));
    JsonObject request = new JsonObject();
    request.add("objectId", found.getAsJsonObject("result").get("objectId"));
    request.add("files", paths);
    tab.send("DOM.setFileInputFiles", request);
    tab.detach();
  }

  @Override
  public void tend(boolean busy) {
    if (!busy) {
      close();
    } else if (busyMark == null) {
      busyMark = locks.tryLock(BUSY_GUESTS, id);
    }
  }

  @Override
  public boolean isOrphaned() {
    return !Workspace.isInUse(locks, invitation.holder());
  }

  @Override
  public void close() {
    if (busyMark != null) {
      busyMark.close();
      busyMark = null;
    }
  }

  private static JsonObject parameter(String name, String value) {
    JsonObject parameters = new JsonObject();
    parameters.addProperty(name, value);
    return parameters;
  }
}
