///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Serves the stand-in API on loopback, to try pplx with no key. Takes a port; any free one by default.
//JAVA 25+
//SOURCES ../lib/host/package-info.java
//SOURCES api/Exchange.java api/PlayedRun.java api/Rules.java api/Script.java api/Showcase.java api/StandInApi.java api/StandInPages.java
package tests;

import java.time.Duration;
import javax.net.ServerSocketFactory;
import tests.api.Showcase;
import tests.api.StandInApi;

public class standin {
  public static void main(String[] args) throws Exception {
    var api = new StandInApi(ServerSocketFactory.getDefault(), args.length > 0 ? Integer.parseInt(args[0]) : 0);
    Showcase.addPages(api.pages);
    api.otherwise = request -> Showcase.answering(request).with(script -> {
      script.delay = Duration.ofSeconds(request.get("background").isTrue() && !request.get("effort").text().equals("fast") ? 15 : 1);
      script.pace = Duration.ofMillis(25);
    });
    System.err.println("Ctrl-C stops the stand-in. In another terminal:");
    api.environment().forEach((name, value) -> System.out.println("export " + name + "=" + value));
    Thread.currentThread().join();
  }
}
