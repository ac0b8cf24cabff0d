# Feedback on every push: the score ends the job's log, and each check is on the Tests tab. It is not your grade.
check:
  image: python:$python-slim
  timeout: 15 minutes
  script:
    - pip install $packages
    - pytest --junitxml=report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
