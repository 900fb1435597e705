# The image needs darn, git and the project's toolchain. That of darn's Dockerfile has an entry point, which must be cleared.
default:
  image: { name: $DARN_IMAGE, entrypoint: [""] }
stages: [test, repair]
variables:
  DARN_IMAGE: $CI_REGISTRY_IMAGE/darn
  TEST_COMMAND: npm test
  SETUP_COMMAND: npm ci

# A branch that has a merge request gets only that one's pipeline.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS == null

test:
  stage: test
  script:
    - sh -ec "$SETUP_COMMAND"
    - sh -ec "$TEST_COMMAND"

darn-fix:
  stage: repair
  when: on_failure
  script:
    - sh -ec "$SETUP_COMMAND"
    - result=$(mktemp)
    - darn fix --json --dry-run -- "$TEST_COMMAND" >"$result" || true
    - mkdir -p darn-report && mv "$result" darn-report/result.json
    - darn ci report darn-report/result.json
  artifacts:
    expose_as: darn
    paths: [darn-report/]
    reports: { codequality: darn-report/code-quality.json }

darn-verify:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables: { GIT_DEPTH: "0" }
  script:
    - sh -ec "$SETUP_COMMAND"
    - result=$(mktemp) status=0
    - darn verify --json --since "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" -- "$TEST_COMMAND" >"$result" || status=$?
    - mkdir -p darn-verdict && mv "$result" darn-verdict/result.json
    - darn ci report darn-verdict/result.json
    - exit "$status"
  artifacts:
    when: always
    paths: [darn-verdict/]
    reports: { codequality: darn-verdict/code-quality.json }

# To turn this on, set SUGGEST_PATCHES to true, and GITLAB_TOKEN, masked and for the environment darn alone,
# to a token with api. The job runs none of the project's code.
darn-comment:
  stage: .post
  environment: { name: darn, action: access }
  rules:
    - if: $SUGGEST_PATCHES == "true" && $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  script:
    - test ! -f darn-report/result.json || darn ci comment --name fix darn-report/result.json
    - test ! -f darn-verdict/result.json || darn ci comment --name verify darn-verdict/result.json

# To turn this on, set OFFER_PATCHES to true, and PUSH_TOKEN, masked and for the environment darn alone,
# to a token with write_repository and api. The job runs none of the project's code.
darn-offer:
  stage: .post
  environment: { name: darn, action: access }
  rules:
    - if: $OFFER_PATCHES == "true"
      when: on_failure
  script:
    - |
      base=${CI_MERGE_REQUEST_SOURCE_BRANCH_NAME:-$CI_COMMIT_BRANCH}
      test -f darn-report/darn.patch || exit 0
      # Nothing is pushed for a fork, or on top of darn's own work.
      test "${CI_MERGE_REQUEST_SOURCE_PROJECT_ID:-$CI_PROJECT_ID}" = "$CI_PROJECT_ID" || exit 0
      case $base in darn/*) exit 0 ;; esac
      commit=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
      if git show --no-patch --format=%B "$commit" | grep -q '^Repair: '; then exit 0; fi
      git checkout --quiet --detach "$commit"
      git apply --index darn-report/darn.patch
      git -c user.name=darn -c user.email=darn@localhost commit --quiet --no-verify -m "Repair: $TEST_COMMAND"
      # A bot's upgrade is mended on its own branch. Any other gets a merge request.
      case $base in
        renovate/* | dependabot*) set -- "HEAD:refs/heads/$base" ;;
        *) set -- -o merge_request.create -o "merge_request.target=$base" -o merge_request.remove_source_branch \
          "HEAD:refs/heads/darn/$CI_COMMIT_SHORT_SHA" ;;
      esac
      # shellcheck disable=SC2016 # git's own shell reads the variable
      git -c credential.helper= -c 'credential.helper=!f() { echo username=darn; echo "password=$PUSH_TOKEN"; }; f' push --no-verify \
        "$CI_PROJECT_URL.git" "$@"
