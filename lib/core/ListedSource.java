package lib.core;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One line of a list of sources for people: a page, with every number that it stands under. */
public record ListedSource(List<Integer> indexes, Citation citation) {
  /** One for each URL, in the order of their first citations. */
  public static List<ListedSource> of(List<Citation> citations) {
    Map<String, ListedSource> byUrl = new LinkedHashMap<>();
    for (Citation citation : citations) {
      byUrl.putIfAbsent(citation.url(), new ListedSource(new ArrayList<>(), citation));
      byUrl.get(citation.url()).indexes().add(citation.index());
    }
    return List.copyOf(byUrl.values());
  }

  /** Such as {@code [1][4]}. */
  public String markers() {
    StringBuilder markers = new StringBuilder();
    for (int index : indexes) {
      markers.append('[').append(index).append(']');
    }
    return markers.toString();
  }

  /** The markers, the title and the URL, in plain text. */
  public String line() {
    return Text.oneLine(markers() + " " + citation.title() + " " + citation.url());
  }
}
