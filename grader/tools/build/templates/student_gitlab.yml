# Feedback on every push: the score ends the job's log, and each check is on the Tests tab. It is not your grade.
check:
  image: python:3.13-slim
  timeout: 15 minutes
  script:
    - pip install pytest pytest-timeout
    - pytest --junitxml=report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
