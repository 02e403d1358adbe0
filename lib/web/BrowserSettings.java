package lib.web;

/**
 * The user's settings that concern the browser.
 *
 * @param visible whether it is shown on screen
 * @param keepsHistory whether the profile may remember questions after the browser has closed
 */
public record BrowserSettings(boolean visible, boolean keepsHistory) {
  public static final BrowserSettings DEFAULT = new BrowserSettings(false, true);
}
