package lib.cli.mac;

import java.util.List;
import lib.cli.Context;
import lib.cli.Menu;
import lib.core.Backend;

/** Hands the Mac app backend and its commands to the scripts. */
public final class Mac {
  private Mac() {}

  public static List<Backend> backends(Context context) {
    return List.of();
  }

  public static List<Menu> commands() {
    return List.of();
  }
}
