// Works the window as a user does: by clicks, keys and drops.
#pragma once

#include <QTest>

#include "app/devices/all_devices.hpp"
#include "ui/plots/dataset_plot.hpp"
#include "ui/window/appearance/theme.hpp"
#include "ui/window/main_window.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::test {

class Driver {
public:
    Driver() {
        if (qEnvironmentVariable("CONCORD_THEME") == "dark") ui::apply_theme(ui::Theme::Dark);
        window.show();
        focus_window();
    }

    template <typename Widget>
    Widget* find(const QString& name) const {
        const QList<Widget*> all = window.findChildren<Widget*>(name);
        if (all.empty()) qFatal("the window has no %s", qPrintable(name));
        // The pages for curves and for networks have some names in common.
        const auto shown =
            std::ranges::find_if(all, [](const QObject* one) { return one->property("visible").toBool(); });
        return shown == all.end() ? all.front() : *shown;
    }

    void settle() {
        QCoreApplication::processEvents();
        QVERIFY(QTest::qWaitFor([this] { return !window.workspace().is_busy(); }, 120'000));
    }

    /// Saves what is on top, if CONCORD_PICTURES names a folder.
    void picture(const QString& name) {
        const QString folder = qEnvironmentVariable("CONCORD_PICTURES");
        if (folder.isEmpty()) return;
        QTest::qWait(300);
        QWidget* top = QApplication::activeModalWidget();
        (top != nullptr ? top : &window)->grab().save(folder + "/" + name + ".png");
    }

    template <typename... Paths>
    void drop(const Paths&... files) {
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(ui::from_path(files))...});
        QDragEnterEvent enter({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent release({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &release);
        settle();
    }

    /// Replaces a field's text, without Enter.
    void type(const QString& name, const QString& text) const {
        auto* field = find<QWidget>(name);
        // Without a window manager, nothing gives the focus back after a pop-up.
        field->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(field->window()));
        field->setFocus();
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, text);
        if (QWidget* popup = QApplication::activePopupWidget()) popup->hide();
    }

    void enter(const QString& name, const QString& text) {
        type(name, text);
        press(find<QWidget>(name), Qt::Key_Return);
    }

    void press(QWidget* widget, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(widget, key, modifiers);
        settle();
    }

    void click(const QString& name) {
        QTest::mouseClick(find<QWidget>(name), Qt::LeftButton, {}, {6, find<QWidget>(name)->height() / 2});
        settle();
    }

    void click_item(const QString& list, int row) {
        auto* view = find<QListWidget>(list);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualItemRect(view->item(row)).center());
        settle();
    }

    void drag(QWidget* widget, QPoint from, QPoint to) {
        QTest::mousePress(widget, Qt::LeftButton, {}, from);
        for (const QPoint at : {(from + to) / 2, to}) {
            // QTest's own move carries no button.
            QMouseEvent move(QEvent::MouseMove, at, widget->mapToGlobal(at), Qt::NoButton, Qt::LeftButton, {});
            QApplication::sendEvent(widget, &move);
            settle();
        }
        QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    }

    void click_tab(const QString& tabs, const QString& text) {
        auto* bar = qobject_cast<QTabBar*>(find<QWidget>(tabs));
        if (bar == nullptr) bar = find<QTabWidget>(tabs)->tabBar();
        int tab = 0;
        while (tab < bar->count() && bar->tabText(tab).remove('&') != text) ++tab;
        QVERIFY2(tab < bar->count() && bar->isTabVisible(tab), qPrintable(text));
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
        settle();
    }

    /// In the tree, where section 0 has the data sets and 1 the fits.
    void click_in_tree(int section, int row) {
        auto* tree = find<QTreeWidget>("study_tree");
        QTest::mouseClick(tree->viewport(), Qt::LeftButton, {},
                          tree->visualItemRect(tree->topLevelItem(section)->child(row)).center());
        settle();
    }

    /// Does not wait for the work that the button starts.
    void click_tool(const QString& action) const {
        QTest::mouseClick(window.findChild<QToolBar*>()->widgetForAction(find<QAction>(action)), Qt::LeftButton);
    }

    /// As from its menu. Does not wait either.
    void trigger(const QString& action) const {
        QVERIFY2(find<QAction>(action)->isEnabled(), qPrintable(action));
        find<QAction>(action)->trigger();
    }

    /// Runs `cause`, and gives each dialog that it opens to the next of `answers`.
    void with_dialogs(const std::function<void()>& cause, std::vector<std::function<void(QWidget*)>> answers) {
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, [&] {
            QWidget* dialog = QApplication::activeModalWidget();
            if (dialog == nullptr) return;
            if (answers.empty()) qFatal("a dialog was not expected, or did not close");
            const auto answer = answers.front();
            answers.erase(answers.begin());
            answer(dialog);
        });
        timer.start(20);
        cause();
        timer.stop();
        QVERIFY(answers.empty());
        focus_window();
        settle();
    }

    static std::function<void(QWidget*)> choosing(const std::filesystem::path& file) {
        return [file](QWidget* dialog) {
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(ui::from_path(file));
            QTest::keyClick(name, Qt::Key_Return);
        };
    }

    static void accept(QWidget* dialog) { QTest::keyClick(dialog, Qt::Key_Return); }
    static void dismiss(QWidget* dialog) { QTest::keyClick(dialog, Qt::Key_Escape); }

    /// Exports through a dialog of sizes, if the format has one.
    void export_as(const std::filesystem::path& file) {
        const QString ending = ui::from_path(file.extension()).mid(1);
        std::vector answers{choosing(file)};
        if (ending != "csv" && ending != "pvp") answers.insert(answers.begin(), accept);
        with_dialogs([&] { trigger("export_" + ending); }, answers);
    }

    QString study_text() { return ui::from_utf8(window.workspace().document().text()); }
    QString text(const QString& name) const { return find<QWidget>(name)->property("text").toString(); }
    double number(const QString& name) const { return text(name).toDouble(); }
    QString first_message() const { return find<QListWidget>("messages")->item(0)->text(); }

    /// The plotted values of the graph with this name in the legend.
    QVector<double> plotted(const QString& name) const {
        QVector<double> values;
        for (int g = 0; g < window.plot().graphCount(); ++g) {
            if (window.plot().graph(g)->name() != name) continue;
            for (const QCPGraphData& point : *window.plot().graph(g)->data()) values.append(point.value);
        }
        return values;
    }

    ui::MainWindow window{app::all_devices(CONCORD_CLI)};

private:
    void focus_window() {
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
    }
};

}  // namespace concord::test
