#include "ui/window/panes/welcome_page.hpp"

#include <QFileInfo>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>

#include "core/study/document/examples.hpp"
#include "ui/editors/controls.hpp"
#include "ui/window/appearance/preferences.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

/// A list whose items carry a text, and open with one click or Enter.
QListWidget* link_list(const QString& id, const QString& name, const std::function<void(const QString&)>& open) {
    auto* list = new QListWidget;
    list->setObjectName(id);
    list->setAccessibleName(name);
    list->setCursor(Qt::PointingHandCursor);
    list->setStyleSheet("QListView::item { padding: 5px; }");
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setFixedHeight(250);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        QObject::connect(list, signal, list, [list, open](const QListWidgetItem* item) {
            if (list->isVisible() && item->data(Qt::UserRole).isValid()) open(item->data(Qt::UserRole).toString());
        });
    }
    return list;
}

QFrame* drop_zone(Workspace& workspace, FileActions& files) {
    auto* zone = new QFrame;
    zone->setObjectName("drop_zone");
    zone->setStyleSheet(
        "#drop_zone { border: 2px dashed palette(mid); border-radius: 10px; background: palette(base); }");
    QLabel* invitation = plain_label(QObject::tr("Drop data, a folder or a study here"));
    QFont large = invitation->font();
    large.setPointSizeF(large.pointSizeF() * 1.7);
    invitation->setFont(large);
    auto* open = new QPushButton(QObject::tr("Open…"));
    auto* simulate = new QPushButton(QObject::tr("Plot a model without data"));
    simulate->setObjectName("simulate");
    QPushButton* network = push_button("start_network", QObject::tr("Build a network"));
    QPushButton* images = push_button("start_dictionary", QObject::tr("Learn from images…"));
    QObject::connect(images, &QPushButton::clicked, &files, &FileActions::choose_images);
    QObject::connect(network, &QPushButton::clicked, &files, &FileActions::start_network);
    QObject::connect(open, &QPushButton::clicked, &files, &FileActions::choose_and_open);
    QObject::connect(simulate, &QPushButton::clicked, &workspace, [&workspace] { workspace.add_dataset({}); });

    auto* layout = new QGridLayout(zone);
    layout->setContentsMargins(30, 44, 30, 44);
    layout->setSpacing(12);
    layout->addWidget(invitation, 0, 0, 1, 6, Qt::AlignCenter);
    layout->addWidget(quiet_label(QObject::tr(
                          "Curves, detectors and SESANS as text, CSV, canSAS or NXcanSAS; or a folder of images")),
                      1, 0, 1, 6, Qt::AlignCenter);
    layout->addWidget(open, 2, 1);
    layout->addWidget(simulate, 2, 2);
    layout->addWidget(network, 2, 3);
    layout->addWidget(images, 2, 4);
    layout->setColumnStretch(0, 1);
    layout->setColumnStretch(5, 1);
    return zone;
}

}  // namespace

WelcomePage::WelcomePage(Workspace& workspace, FileActions& files)
    : recent_(link_list("recent", tr("Recent studies"), [&files](const QString& path) { files.open({path}); })),
      problem_(plain_label({})) {
    QListWidget* offered =
        link_list("examples", tr("Examples"), [&files](const QString& name) { files.open_example(name); });
    for (const study::Example& example : study::examples())
        (new QListWidgetItem(from_core(example.title), offered))->setData(Qt::UserRole, from_utf8(example.name));
    problem_->setObjectName("problem");
    problem_->setWordWrap(true);
    problem_->setStyleSheet("border: 2px solid #d55e00; border-radius: 4px; padding: 8px;");

    auto* grid = new QGridLayout(this);
    grid->setSpacing(12);
    grid->addWidget(drop_zone(workspace, files), 1, 1, 1, 2);
    grid->addWidget(problem_, 2, 1, 1, 2);
    grid->addWidget(heading_label(tr("Examples")), 3, 1);
    grid->addWidget(heading_label(tr("Recent studies")), 3, 2);
    grid->addWidget(offered, 4, 1);
    grid->addWidget(recent_, 4, 2);
    for (const int column : {0, 1, 2, 3}) grid->setColumnStretch(column, column == 1 || column == 2 ? 3 : 2);
    grid->addWidget(quiet_label(tr("F1 opens the manual")), 5, 1, 1, 2, Qt::AlignTop | Qt::AlignHCenter);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(5, 3);
    problem_->hide();
    connect(&workspace, &Workspace::changed, this, [this, &workspace] {
        const std::vector<Message> messages = workspace.messages();
        const bool has_error = !messages.empty() && messages[0].level == Message::Level::Error;
        problem_->setText(has_error ? messages[0].text : QString());
        problem_->setVisible(has_error);
    });
}

void WelcomePage::showEvent(QShowEvent* event) {
    recent_->clear();
    for (const QString& path : Preferences().recent_studies()) {
        auto* item = new QListWidgetItem(QFileInfo(path).fileName(), recent_);
        item->setData(Qt::UserRole, path);
        item->setToolTip(as_plain_text(path));
    }
    if (recent_->count() == 0)
        (new QListWidgetItem(tr("Studies that you open or save appear here"), recent_))->setFlags(Qt::NoItemFlags);
    QWidget::showEvent(event);
}

}  // namespace concord::ui
