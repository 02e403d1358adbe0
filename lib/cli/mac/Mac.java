package lib.cli.mac;

import java.util.List;
import lib.cli.Context;
import lib.cli.Menu;
import lib.core.Backend;
import lib.desktop.DesktopBackend;

/** Hands the Mac app backend and its commands to the scripts. */
public final class Mac {
  private Mac() {}

  public static List<Backend> backends(Context context) {
    return List.of(new DesktopBackend(context.host()));
  }

  public static List<Menu> commands() {
    return List.of(
        dump(),
        caffeinate(),
        Menu.of("setup-caffeinate", CaffeinateCommand.Setup.class),
        Menu.of("remove-caffeinate", CaffeinateCommand.Remove.class));
  }

  public static Menu dump() {
    return Menu.of("dump", DumpCommand.class);
  }

  public static Menu caffeinate() {
    return Menu.of(
        "caffeinate",
        CaffeinateCommand.Commands.class,
        Menu.of("setup", CaffeinateCommand.Setup.class),
        Menu.of("remove", CaffeinateCommand.Remove.class),
        Menu.of("status", CaffeinateCommand.Status.class));
  }
}
