package lib.agent;

/** Why a command was not carried out, in words for the model, which gets them as the result. */
final class Refused extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refused(String reason) {
    super(reason, null, false, false);
  }
}
