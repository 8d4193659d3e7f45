name: Z1 sweep
description: Finds the states that your web app gets wrong, with no test written and no data changed.
branding:
  icon: search
  color: purple
inputs:
  spawn:
    description: The command that starts the dev server. {port} stands for a free port.
    default: npm run dev
  working-directory:
    description: The app's folder.
    default: .
  setup:
    description: A scenario that signs in.
  baseline:
    description: The file of accepted findings.
  fail-on:
    description: The least severity that fails the job, of critical, major and minor.
  changed:
    description: Whether a pull request sweeps only what differs from its base branch's last sweep.
    default: "true"
  shard:
    description: I/N, for one share of a matrix.
  arguments:
    description: More arguments of z1 sweep, one on each line.
outputs:
  results:
    description: The folder that has report.html, junit.xml and findings.sarif.
    value: ${{ inputs.working-directory }}/z1-results
runs:
  using: composite
  steps:
    - name: Install Z1
      shell: bash
      run: pipx install "$GITHUB_ACTION_PATH"
    # A pull request can read the caches of its base branch, and saves none of its own.
    - name: Restore the base branch's sweep
      if: github.event_name == 'pull_request' && inputs.changed == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/z1-state
        key: z1-${{ inputs.working-directory }}-${{ inputs.shard }}-${{ github.base_ref }}-${{ github.event.pull_request.base.sha }}
        restore-keys: z1-${{ inputs.working-directory }}-${{ inputs.shard }}-${{ github.base_ref }}-
    - name: Sweep
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env: # Not in the script itself, where an input could become a command.
        SWEEP_SPAWN: ${{ inputs.spawn }}
        SWEEP_SETUP: ${{ inputs.setup }}
        SWEEP_BASELINE: ${{ inputs.baseline }}
        SWEEP_FAIL_ON: ${{ inputs.fail-on }}
        SWEEP_CHANGED: ${{ github.event_name == 'pull_request' && inputs.changed }}
        Z1_STATE_DIR: ${{ runner.temp }}/z1-state
        SWEEP_SHARD: ${{ inputs.shard }}
        SWEEP_ARGUMENTS: ${{ inputs.arguments }}
      run: |
        set -- --scope app --spawn "$SWEEP_SPAWN" --report z1-results/report.html \
          --junit z1-results/junit.xml --sarif z1-results/findings.sarif \
          --summary "$GITHUB_STEP_SUMMARY"
        [ -z "$SWEEP_SETUP" ] || set -- "$@" --setup "$SWEEP_SETUP"
        [ -z "$SWEEP_BASELINE" ] || set -- "$@" --baseline "$SWEEP_BASELINE"
        [ -z "$SWEEP_SHARD" ] || set -- "$@" --shard "$SWEEP_SHARD"
        [ -z "$SWEEP_FAIL_ON" ] || set -- "$@" --fail-on "$SWEEP_FAIL_ON"
        [ "$SWEEP_CHANGED" != true ] || set -- "$@" --changed=true
        while IFS= read -r argument; do
          [ -z "$argument" ] || set -- "$@" "$argument"
        done <<<"$SWEEP_ARGUMENTS"
        z1 sweep "$@"
    - name: Save the sweep for pull requests
      if: ${{ !cancelled() && github.event_name != 'pull_request' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/z1-state
        key: z1-${{ inputs.working-directory }}-${{ inputs.shard }}-${{ github.ref_name }}-${{ github.sha }}
    - name: Keep the report
      if: always()
      uses: actions/upload-artifact@v6
      with:
        name: z1-results-${{ github.job }}-${{ strategy.job-index }}
        path: ${{ inputs.working-directory }}/z1-results
