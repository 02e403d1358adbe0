package lib.core;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The text of web pages, as Perplexity fetches them. Only the API offers it. */
public interface PageReader {
  /** The list price of each page that is read. A page that fails is free. */
  double PRICE_USD = 0.001;

  /**
   * Which pages to read.
   *
   * @param query asks for each page's passages about it, in place of the whole page
   */
  record PageRequest(List<String> urls, @Nullable String query) {
    public static final int MAX_URLS = 1000;
    public static final int MAX_QUERY_CHARACTERS = 1024;

    public PageRequest {
      urls = urls.stream().map(String::strip).toList();
      if (urls.isEmpty()) {
        throw Failure.usage("No URL was given.", "Name the pages to read.");
      }
      if (urls.size() > MAX_URLS) {
        throw Failure.usage("More than 1,000 URLs.", "Read fewer at once.");
      }
      if (query != null && query.isBlank()) {
        throw Failure.usage("The query is empty.", "Leave it out to get whole pages.");
      }
      if (query != null && query.codePointCount(0, query.length()) > MAX_QUERY_CHARACTERS) {
        throw Failure.usage("The query is over 1,024 characters.", "Shorten it.");
      }
    }

    /** The price if every page is read. A URL that stands twice is paid for once. */
    public double estimateUsd() {
      return urls.stream().distinct().count() * PRICE_USD;
    }
  }

  /**
   * One page. What Perplexity left out is empty.
   *
   * @param url as it was asked for
   * @param status {@link #OK}, {@link #NOT_FETCHED}, or Perplexity's word for what went wrong, such
   *     as {@code blocked} or {@code crawl_timeout}
   * @param problem why the page was not read, in a few words for people
   * @param date when it was published, in the page's own spelling
   * @param text Markdown: the whole page, or its passages about the query, of which there may be
   *     none
   */
  record Page(String url, String status, String problem, String title, String date, String text) {
    public static final String OK = "ok";

    /** The request that held this URL failed, which says nothing about the page itself. */
    public static final String NOT_FETCHED = "not_fetched";

    public static Page unread(String url, String status, String problem) {
      return new Page(url, status, problem, "", "", "");
    }

    public boolean isRead() {
      return status.equals(OK);
    }

    /** A sentence that names a page which was not read, and says why. */
    public String whyUnread() {
      return "Could not read " + Text.brief(url, 300) + ": " + Text.brief(problem, 300) + ".";
    }

    private String markdown() {
      return (title.isBlank() ? "" : "# " + Text.oneLine(title) + "\n\n")
          + "Source: "
          + Text.oneLine(url)
          + (date.isBlank() ? "" : " (" + Text.oneLine(date) + ")")
          + "\n\n"
          + (text.isBlank() ? "(Nothing was found on this page.)" : text.strip());
    }
  }

  /** One page for each URL of the request, in its order, and what they cost together. */
  record Reading(List<Page> pages, double costUsd) {
    public List<Page> failed() {
      return pages.stream().filter(page -> !page.isRead()).distinct().toList();
    }

    /** The pages that were read, each under its title and address, with a rule between them. */
    public String markdown() {
      return pages.stream()
          .filter(Page::isRead)
          .distinct()
          .map(Page::markdown)
          .collect(Collectors.joining("\n\n---\n\n"));
    }
  }

  /**
   * Reads the pages. One that fails spoils no other, and a failure is thrown only for a stop, or
   * while nothing has been read.
   */
  Reading read(PageRequest request, StopSignal stop);
}
