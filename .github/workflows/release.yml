name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

# Each release adds to the branch, so two must not overlap.
concurrency: catalog

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # Publishes to the branch "catalog", which JBang reaches as pplx@OWNER/REPO/catalog.
  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Check out the earlier releases, which scripts and cached catalogs still name
        run: |
          if [ -n "$(git ls-remote --heads origin refs/heads/catalog)" ]; then
            git fetch --depth 1 origin refs/heads/catalog
            git worktree add -b catalog "$RUNNER_TEMP/catalog" FETCH_HEAD
          else
            git worktree add --detach "$RUNNER_TEMP/catalog"
            git -C "$RUNNER_TEMP/catalog" switch --orphan catalog
          fi
      - name: Build the catalog, and start it
        run: |
          .ci/release "$RUNNER_TEMP/catalog" "https://raw.githubusercontent.com/$GITHUB_REPOSITORY/catalog"
          ./jbang "pplx@$RUNNER_TEMP/catalog" version
      - name: Publish
        working-directory: ${{ runner.temp }}/catalog
        run: |
          git add --all
          git diff --cached --quiet ||
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message "Publish $GITHUB_REF_NAME"
          git push origin HEAD:refs/heads/catalog
